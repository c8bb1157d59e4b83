import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { dealGame, FAULTED, type Game } from "@battleship/arena";
import { isStrategyName } from "@battleship/bots";
import { orRefuse } from "../exit.ts";
import { type ArenaResult, type Strategist, StrategyFault } from "../strategies/strategist.ts";
import { openStrategy, type StrategyOptions } from "../strategy.ts";
import { type Batch, type GamesPlayed, recordMove } from "./batch.ts";

/** The build writes this file to the same folder as the commands. */
const THREAD = new URL("arena-thread.js", import.meta.url);

/**
 * Plays one batch at a time: in a thread for a built-in strategy, or in a process for a user's. There is one per job.
 */
export class BatchRunner {
  readonly #options: StrategyOptions;
  readonly #strategists = new Map<string, Strategist>();
  #thread: Worker | undefined;

  constructor(options: StrategyOptions) {
    this.#options = options;
  }

  /** Leaving the loop early stops the batch. */
  play(batch: Batch): AsyncIterable<GamesPlayed> {
    return isStrategyName(batch.strategy) ? this.#playInThread(batch) : this.#playInProcess(batch);
  }

  close(): void {
    void this.#thread?.terminate();
    for (const strategist of this.#strategists.values()) strategist.stop();
  }

  async *#playInThread(batch: Batch): AsyncIterable<GamesPlayed> {
    this.#thread ??= new Worker(THREAD);
    this.#thread.postMessage(batch);
    for await (const [message] of on(this.#thread, "message")) {
      const played = orRefuse<GamesPlayed>(message);
      yield played;
      if (played.first + played.shots.length === batch.end) return;
    }
  }

  async *#playInProcess(batch: Batch): AsyncIterable<GamesPlayed> {
    const { strategy, first, end } = batch;
    // Standard output is kept for the report.
    const strategist = this.#strategists.get(strategy) ?? openStrategy(strategy, this.#options, process.stderr);
    this.#strategists.set(strategy, strategist);
    try {
      for (let number = first; number < end; number++) yield await playGame(strategist, batch, number);
    } finally {
      // Each batch gets a new process, so what a strategy remembers cannot depend on which job took which batch.
      strategist.stop();
    }
  }
}

async function playGame(strategist: Strategist, { setup, timing }: Batch, number: number): Promise<GamesPlayed> {
  const game = orRefuse(dealGame(setup, number));
  const isTimed = timing !== undefined;
  try {
    const { shots, moveMs } = await (strategist.playArenaGame?.(game.seed, { setup, number, isTimed }) ??
      playMoveByMove(strategist, game));
    if (timing) for (const ms of moveMs) recordMove(timing, ms);
    return { first: number, shots: [shots] };
  } catch (error) {
    if (!(error instanceof StrategyFault)) throw error;
    return { first: number, shots: [FAULTED], fault: error.message };
  }
}

async function playMoveByMove(strategist: Strategist, { board, seed, random, fire }: Game): Promise<ArenaResult> {
  const choose = await strategist.newGame(seed);
  const moveMs: number[] = [];
  while (board.hitsLeft > 0) {
    const began = performance.now();
    const cell = await choose(board, random);
    moveMs.push(performance.now() - began);
    fire(cell);
  }
  return { shots: board.shots.length, moveMs };
}
