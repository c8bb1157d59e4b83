import {
  accept,
  type Board,
  CLASSIC,
  CLASSIC_SHIPS,
  type Fleet,
  isSameCell,
  landShot,
  makeBoard,
  type Placement,
  placementCells,
  type Result,
} from "@battleship/core";
import { drawFleet, drawGrid } from "./drawing.ts";
import { badBoard, type GridRow, LINE_BREAK, parseGrid, WATER } from "./grid.ts";
import { cellsOf, isShotMark, type MarkedCell } from "./marked-cells.ts";

/** What `own_board.txt` holds. */
export interface OwnBoard {
  readonly fleet: Fleet;
  readonly board: Board;
}

const FLEET_LINE = /^\s*#\s+([_CBRSD]{10})\s*$/i;
const ORDER_LINE = /^\s*#\s*Shots in order\b.*/im;

/**
 * An unplayed board is the protocol's ten lines. Hits hide the ships' letters, so a played one keeps them in `#`
 * lines.
 */
export function makeOwnBoard({ fleet, board }: OwnBoard): string {
  const grid = drawGrid(board, fleet);
  if (board.shots.length === 0) return grid;
  const untouched = drawFleet(fleet).replaceAll(/^(?=.)/gm, "# ");
  const order = board.shots.map(({ row, col }) => `${col},${row}`).join(" ");
  return `${grid}# X is a hit and O a miss. The fleet as it was placed:\n${untouched}# Shots in order, as x,y: ${order}\n`;
}

/** Every command, and the gateway's API, reads a fleet with this function. */
export function parseOwnBoard(text: string): Result<OwnBoard, "bad-board"> {
  const lines = text.split(LINE_BREAK);
  const kept = lines.flatMap((source, index): GridRow[] => {
    const marks = FLEET_LINE.exec(source)?.[1]?.toUpperCase();
    return marks ? [{ line: index + 1, marks }] : [];
  });
  const isPlayed = kept.length === CLASSIC.rows;
  // Late in a game the misses outnumber the water, and must not be taken for it.
  const grid = parseGrid(text, isPlayed ? WATER : undefined);
  if (!grid.ok) return grid;
  const cells = cellsOf(grid.value);
  const shots = cells.filter(isShotMark);
  if (!isPlayed && shots[0]) {
    const cause = `${shots[0].mark} marks a shot, so this board has been played on and may no longer show its fleet`;
    return badBoard(`${cause}. \`battleship board\` prints a fresh one`, shots[0].line);
  }

  const fleet = findFleet(isPlayed ? cellsOf(kept) : cells);
  if (!fleet.ok) return fleet;
  const board = makeBoard(CLASSIC);
  if (!isPlayed) return accept({ fleet: fleet.value, board });
  const order: readonly string[] = ORDER_LINE.exec(text)?.[0].match(/\d,\d/g) ?? [];
  const rank = ({ row, col }: MarkedCell): number => order.indexOf(`${col},${row}`);
  for (const cell of shots.toSorted((a, b) => rank(a) - rank(b))) landShot(board, fleet.value, cell);

  const expected = drawGrid(board, fleet.value).replaceAll("\n", "");
  const wrong = cells.find(({ mark }, index) => mark !== expected[index]);
  if (!wrong) return accept({ fleet: fleet.value, board });
  const cause = `${wrong.mark} at x=${wrong.col} disagrees with the fleet kept in the # lines`;
  return badBoard(`${cause}; for a new fleet, delete those lines and every X and O`, wrong.line);
}

function findFleet(cells: readonly MarkedCell[]): Result<Fleet, "bad-board"> {
  const fleet: Placement[] = [];
  for (const { letter, name, length } of CLASSIC_SHIPS) {
    const parts = cells.filter(({ mark }) => mark === letter);
    const [first, second] = parts;
    if (!first) return badBoard(`the ${name} (${letter}) is missing; it needs ${length} cells`);
    if (parts.length !== length) {
      return badBoard(`the ${name} (${letter}) has ${parts.length} cells and needs ${length}`, first.line);
    }
    const placement = { row: first.row, col: first.col, vertical: second?.row !== first.row };
    const straight = placementCells(placement, length);
    const stray = parts.find((part) => !straight.some((cell) => isSameCell(cell, part)));
    if (stray) return badBoard(`the ${name} (${letter}) is not one straight, unbroken line`, stray.line);
    fleet.push(placement);
  }
  return accept(fleet);
}
