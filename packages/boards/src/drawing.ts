import { type Board, type Cell, CLASSIC, type Fleet, makeBoard, markOf, squaresOf } from "@battleship/core";
import type { GridRow } from "./grid.ts";

/** Ten lines of ten characters. */
export function drawGrid(board: Board, fleet?: Fleet | null): string {
  return squaresOf(board, fleet)
    .map((row) => `${row.map((square) => markOf(board.rules, square)).join("")}\n`)
    .join("");
}

/** The board file of a fleet that nobody has fired on. */
export function drawFleet(fleet: Fleet): string {
  return drawGrid(makeBoard(CLASSIC), fleet);
}

export interface MarkedCell extends Cell {
  readonly line: number;
  readonly mark: string;
}

export function cellsOf(rows: readonly GridRow[]): MarkedCell[] {
  const cells: MarkedCell[] = [];
  for (const [row, { line, marks }] of rows.entries()) {
    for (let col = 0; col < marks.length; col++) cells.push({ row, col, line, mark: marks.charAt(col) });
  }
  return cells;
}

export function isShotMark({ mark }: MarkedCell): boolean {
  return mark === "X" || mark === "O";
}
