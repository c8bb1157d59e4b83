import { type Board, checkTarget, recordShot as recordUnchecked, type Shot } from "@battleship/core";

const RESULTS: readonly unknown[] = ["miss", "hit", "sunk"] satisfies Shot["result"][];

/** Marks a shot on a board. It throws for a shot that would spoil the board, as after a forgotten `await`. */
export function recordShot(board: Board, shot: Shot): void {
  if (!RESULTS.includes(shot.result)) throw new TypeError('a shot needs a result: "miss", "hit" or "sunk"');
  const refusal = checkTarget(board, shot);
  if (refusal) throw new TypeError(`the shot cannot be recorded: ${refusal.message}`);
  recordUnchecked(board, shot);
}
