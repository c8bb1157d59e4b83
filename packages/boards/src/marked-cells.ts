import type { Cell } from "@battleship/core";
import type { GridRow } from "./grid.ts";

/** One cell of a board file, with the line of the file on which it stands. */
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
