import {
  checkTarget,
  type Fleet,
  makeBoard,
  type Outcome,
  type Rules,
  recordShot,
  seededRandom,
  strike,
} from "@battleship/core";
import type { Strategy } from "../src/index.ts";

/** How a sink can be reported: with its ship as over HTTP, without as over TCP, or as a plain hit. */
export const REPORTS = {
  named: (outcome: Outcome): Outcome => outcome,
  unnamed: ({ result }: Outcome): Outcome => ({ result }),
  silent: ({ result }: Outcome): Outcome => ({ result: result === "miss" ? "miss" : "hit" }),
};

export function shotsToSink(
  strategy: Strategy,
  rules: Rules,
  fleet: Fleet,
  report: (outcome: Outcome) => Outcome,
): number {
  const board = makeBoard(rules);
  const random = seededRandom(1);
  while (board.hitsLeft > 0) {
    const cell = strategy(board, random);
    const refusal = checkTarget(board, cell);
    if (refusal) throw new Error(refusal.message);
    recordShot(board, { ...cell, ...report(strike(board, fleet, cell)) });
  }
  return board.shots.length;
}
