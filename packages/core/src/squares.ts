import type { Board, Outcome } from "./board.ts";
import { allCells, type Cell, indexOfCell } from "./cell.ts";
import { type Fleet, shipCells } from "./fleet.ts";
import { CLASSIC_SHIPS, isClassic, type Rules } from "./rules.ts";

/** What there is to draw in one cell. Board files, terminals and pages all draw from this. */
export interface Square extends Cell {
  /** The ship that lies here, if the fleet is shown. */
  ship?: number;
  /** `sunk` marks the sinking shot and, if the fleet is shown, the rest of that ship. */
  shot?: Outcome["result"];
}

/** The board as rows of squares, with the fleet on it if one is given. */
export function squaresOf({ rules, shots }: Board, fleet?: Fleet | null): Square[][] {
  const squares: Square[] = allCells(rules);
  const mark = (cell: Cell, marks: Partial<Square>): void => {
    Object.assign(squares[indexOfCell(rules, cell)] ?? {}, marks);
  };
  for (const shot of shots) mark(shot, { shot: shot.result });
  for (const ship of fleet?.keys() ?? []) {
    const cells = shipCells(rules, fleet ?? [], ship);
    const isSunk = cells.every((cell) => squares[indexOfCell(rules, cell)]?.shot);
    for (const cell of cells) mark(cell, isSunk ? { ship, shot: "sunk" } : { ship });
  }
  return Array.from({ length: rules.rows }, (_, row) => squares.slice(row * rules.cols, (row + 1) * rules.cols));
}

/** A square as one character, the way board files spell it. */
export function markOf(rules: Rules, { ship, shot }: Square): string {
  if (shot) return shot === "miss" ? "O" : "X";
  if (ship === undefined) return "_";
  return (isClassic(rules) && CLASSIC_SHIPS[ship]?.letter) || "#";
}
