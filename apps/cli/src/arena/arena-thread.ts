// The thread in which the arena plays built-in strategies. It is sent one batch at a time.
import { parentPort } from "node:worker_threads";
import { dealGame } from "@battleship/arena";
import { isStrategyName, STRATEGIES } from "@battleship/bots";
import { accept, type Result } from "@battleship/core";
import { type Batch, type GamesPlayed, recordMove } from "./batch.ts";

/** Sending a message costs more than playing a quick game, so finished games are collected and sent this often. */
const REPORT_MS = 200;

const report = (news: Result<GamesPlayed>): void => parentPort?.postMessage(news);

function play({ strategy, setup, first, end, timing }: Batch): void {
  if (!isStrategyName(strategy)) throw new Error(`${strategy} is not built in`);
  const choose = STRATEGIES[strategy];
  let shots: number[] = [];
  let reportedAt = performance.now();
  for (let number = first; number < end; number++) {
    const game = dealGame(setup, number);
    if (!game.ok) {
      report(game);
      return;
    }
    const { board, random, fire } = game.value;
    while (board.hitsLeft > 0) {
      const began = timing ? performance.now() : 0;
      const cell = choose(board, random);
      if (timing) recordMove(timing, performance.now() - began);
      fire(cell);
    }
    shots.push(board.shots.length);
    if (number + 1 < end && performance.now() - reportedAt < REPORT_MS) continue;
    report(accept({ first: number + 1 - shots.length, shots }));
    [shots, reportedAt] = [[], performance.now()];
  }
}

parentPort?.on("message", play);
