import { accept, type Board, CLASSIC, CLASSIC_SHIPS, makeBoard, type Result, type Shot } from "@battleship/core";
import { drawGrid } from "./drawing.ts";
import { parseGrid, WATER } from "./grid.ts";
import { cellsOf, isShotMark } from "./marked-cells.ts";

const SINK_LINE = /^\s*#\s*Sunk (\S) at (\d),(\d)/gim;

/** The results so far, with a `#` line for each sink: `?` is a ship that was not named. */
export function makeOpponentBoard(board: Board): string {
  const sinks = board.shots
    .filter(({ result }) => result === "sunk")
    .map(({ row, col, ship = -1 }) => `# Sunk ${CLASSIC_SHIPS[ship]?.letter ?? "?"} at ${col},${row}\n`);
  return drawGrid(board) + sinks.join("");
}

export function parseOpponentBoard(text: string): Result<Board, "bad-board"> {
  if (text.trim() === "") return accept(makeBoard(CLASSIC));
  const grid = parseGrid(text, WATER);
  if (!grid.ok) return grid;
  const sinks = new Map([...text.matchAll(SINK_LINE)].map(([, letter, x, y]) => [`${x},${y}`, letter?.toUpperCase()]));
  const shots = cellsOf(grid.value)
    .filter(isShotMark)
    .map(({ row, col, mark }): Shot => {
      const sink = sinks.get(`${col},${row}`);
      if (mark === "O" || !sink) return { row, col, result: mark === "O" ? "miss" : "hit" };
      const ship = CLASSIC_SHIPS.findIndex(({ letter }) => letter === sink);
      return ship < 0 ? { row, col, result: "sunk" } : { row, col, result: "sunk", ship };
    });
  return accept(makeBoard(CLASSIC, shots));
}
