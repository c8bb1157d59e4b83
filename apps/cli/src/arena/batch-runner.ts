import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { dealGame, FAULTED, type Game } from "@battleship/arena";
import { isStrategyName } from "@battleship/bots";
import { orRefuse } from "../exit.ts";
import { type Strategist, StrategyFault } from "../strategies/strategist.ts";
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

  async *#playInProcess({ strategy, setup, first, end, timing }: Batch): AsyncIterable<GamesPlayed> {
    // Standard output is kept for the report.
    const strategist = this.#strategists.get(strategy) ?? openStrategy(strategy, this.#options, process.stderr);
    this.#strategists.set(strategy, strategist);
    try {
      for (let number = first; number < end; number++) {
        yield { first: number, ...(await playGame(strategist, orRefuse(dealGame(setup, number)), timing)) };
      }
    } finally {
      // Each batch gets a new process, so what a strategy remembers cannot depend on which job took which batch.
      strategist.stop();
    }
  }
}

async function playGame(
  strategist: Strategist,
  game: Game,
  timing: Batch["timing"],
): Promise<Omit<GamesPlayed, "first">> {
  const { board, seed, random } = game;
  const choose = await strategist.newGame(seed);
  try {
    while (board.hitsLeft > 0) {
      const began = performance.now();
      const cell = await choose(board, random);
      if (timing) recordMove(timing, began);
      game.fire(cell);
    }
    return { shots: [board.shots.length] };
  } catch (error) {
    if (!(error instanceof StrategyFault)) throw error;
    return { shots: [FAULTED], fault: error.message };
  }
}
