import { createHistogram, type RecordableHistogram } from "node:perf_hooks";
import type { Setup } from "@battleship/arena";
import { isStrategyName } from "@battleship/bots";
import { interrupted } from "../exit.ts";
import { showProgress } from "../progress.ts";
import type { StrategyOptions } from "../strategy.ts";
import type { Batch, GamesPlayed } from "./batch.ts";
import { BatchRunner } from "./batch-runner.ts";

/** Only this many faults of a strategy are printed, or one that fails in every game would fill the screen. */
const FAULTS_TOLD = 3;
/** Built-in strategies remember nothing and start at no cost, so their games are split only to keep all jobs busy. */
const BATCHES_A_JOB = 16;

export interface ContestOptions extends StrategyOptions {
  readonly games: number;
  readonly jobs: number;
  readonly timing?: boolean;
}

export interface Contender {
  readonly name: string;
  /** The shots that it took in each game, indexed by the game's number. A game that was not played has 0. */
  readonly shots: Uint16Array;
  readonly timing: RecordableHistogram | undefined;
  faults: number;
  /** Why it failed, in the lowest-numbered game in which it did. */
  firstFault?: { readonly game: number; readonly why: string };
}

/** Has each strategy play all the games, or as many as it can until the user stops the command. */
export async function holdContest(
  names: readonly string[],
  setup: Setup,
  options: ContestOptions,
): Promise<Contender[]> {
  const contenders = names.map(
    (name): Contender => ({
      name,
      shots: new Uint16Array(options.games),
      timing: options.timing ? createHistogram() : undefined,
      faults: 0,
    }),
  );
  // The strategies advance together, so that a mistyped one shows at once and a stopped run has games to compare.
  const batches = contenders
    .flatMap((contender) => batchesOf(contender, setup, options).map((batch) => ({ contender, batch })))
    .sort((a, b) => a.batch.first - b.batch.first);
  const runners = batches.slice(0, options.jobs).map(() => new BatchRunner(options));
  const progress = showProgress(names.length * options.games, `games played (${options.games} for each strategy)`);
  let isOver = false;

  function record(contender: Contender, { first, shots, fault }: GamesPlayed): void {
    contender.shots.set(shots, first);
    progress.advance(shots.length);
    if (!fault) return;
    if (++contender.faults <= FAULTS_TOLD) progress.log(`${contender.name} loses game ${first + 1}: it ${fault}`);
    if (first < (contender.firstFault?.game ?? options.games)) contender.firstFault = { game: first, why: fault };
  }

  async function work(runner: BatchRunner): Promise<void> {
    for (let next = batches.shift(); next; next = batches.shift()) {
      for await (const played of runner.play(next.batch)) {
        // Stopping a strategy cuts its game short, which is no fault of its own.
        if (isOver) return;
        record(next.contender, played);
      }
    }
  }

  try {
    await Promise.race([interrupted(), Promise.all(runners.map(work))]);
    return contenders;
  } finally {
    isOver = true;
    for (const runner of runners) runner.close();
    progress.close();
  }
}

function batchesOf({ name, timing }: Contender, setup: Setup, { games, jobs }: ContestOptions): Batch[] {
  // Each batch of a user's strategy gets a new process, and the strategy may remember that batch's earlier games. So
  // the size must not depend on --jobs, or the results would too. A square root gives a long run many batches to share
  // among the cores, and also many games for each start of a process.
  const size = Math.ceil(isStrategyName(name) ? games / (BATCHES_A_JOB * jobs) : 2 * Math.sqrt(games));
  return Array.from({ length: Math.ceil(games / size) }, (_, index) => ({
    strategy: name,
    setup,
    first: index * size,
    end: Math.min(games, (index + 1) * size),
    timing,
  }));
}
