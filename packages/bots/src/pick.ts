import { type Board, type Cell, cellAtIndex, MARK, type Random, randomBelow } from "@battleship/core";

/** Scores this close are a tie: they differ only by the order in which they were summed. */
const TIE = 1 - 1e-9;

/** The open cell with the highest score, chosen at random among equals. A full board gives its first cell. */
export function bestOpenCell({ rules, marks }: Board, scores: Float64Array, random: Random): Cell {
  let best = 0;
  let ties: number[] = [];
  for (let index = 0; index < marks.length; index++) {
    const score = scores[index] ?? 0;
    if (marks[index] !== MARK.open || score < best * TIE) continue;
    if (score * TIE > best) {
      best = score;
      ties = [];
    }
    ties.push(index);
  }
  return cellAtIndex(rules, ties[randomBelow(random, ties.length)] ?? 0);
}

export function anyOpenCell(board: Board, random: Random): Cell {
  return bestOpenCell(board, new Float64Array(0), random);
}
