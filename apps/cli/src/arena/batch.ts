import type { RecordableHistogram } from "node:perf_hooks";
import type { Setup } from "@battleship/arena";

/** Consecutive games of one strategy, from number `first` up to but not including `end`. */
export interface Batch {
  readonly strategy: string;
  readonly setup: Setup;
  readonly first: number;
  readonly end: number;
  /** If given, the nanoseconds of each move are recorded in it. Threads can share one. */
  readonly timing: RecordableHistogram | undefined;
}

/**
 * How many shots each game took, starting with game number `first`. A game that the strategy failed to finish is
 * reported on its own, with the reason in `fault`.
 */
export interface GamesPlayed {
  readonly first: number;
  readonly shots: readonly number[];
  readonly fault?: string;
}

/** A histogram holds only whole numbers from 1 up, so the time is recorded in nanoseconds. */
export function recordMove(timing: RecordableHistogram, ms: number): void {
  timing.record(Math.max(1, Math.round(ms * 1e6)));
}
