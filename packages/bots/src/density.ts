import type { Board, Cell, Random } from "@battleship/core";
import { chartOf } from "./chart.ts";
import { estimateScores } from "./estimate.ts";
import { bestOpenCell } from "./pick.ts";

/** Fires where a ship is most likely to lie. */
export function density(board: Board, random: Random): Cell {
  return bestOpenCell(board, estimateScores(chartOf(board)), random);
}
