import { fleetCells, type Rules } from "@battleship/core";
import { estimateMean, estimateWinRate, type Interval } from "./intervals.ts";

/** Stands for the shots of a game that the strategy did not finish. It is more than any board has cells. */
export const FAULTED = 0xffff;

/** The shots that a strategy took in each game. Every tally of a comparison has the same games in the same order. */
export interface Tally {
  readonly name: string;
  readonly shots: readonly number[];
}

export interface Standing {
  readonly name: string;
  /** A game with a fault counts as firing at every cell, so that failing on hard fleets cannot help. */
  readonly mean: number;
  readonly interval: Interval;
  readonly faults: number;
  /** For each number of shots, how many fleets were sunk with it. */
  readonly histogram: Readonly<Record<number, number>>;
}

export interface Duel {
  readonly a: string;
  readonly b: string;
  /**
   * The share of games that `a` won. Equal shots count as half a win: whoever moves first wins such a game, and each
   * moves first half the time.
   */
  readonly winRate: number;
  readonly interval: Interval;
  /** The name of the better strategy, or null unless the whole interval is on one side of 50%. */
  readonly better: string | null;
  /** The mean of `a`'s shots less `b`'s, fleet by fleet. */
  readonly difference: { readonly mean: number; readonly interval: Interval };
}

export interface Comparison {
  readonly strategies: readonly Standing[];
  readonly pairs: readonly Duel[];
}

export function compare(rules: Rules, tallies: readonly Tally[]): Comparison {
  const bounds: Interval = [fleetCells(rules), rules.rows * rules.cols];
  return {
    strategies: tallies.map((tally) => standingOf(tally, bounds)),
    pairs: tallies.flatMap((a, index) => tallies.slice(index + 1).map((b) => duelOf(a, b, bounds))),
  };
}

function standingOf({ name, shots }: Tally, bounds: Interval): Standing {
  const counted = shots.map((count) => Math.min(count, bounds[1]));
  const { value, interval } = estimateMean(counted, bounds);
  const counts: Record<number, number> = {};
  for (const count of shots) counts[count] = (counts[count] ?? 0) + 1;
  const { [FAULTED]: faults = 0, ...histogram } = counts;
  return { name, mean: value, interval, faults, histogram };
}

function duelOf(a: Tally, b: Tally, [least, most]: Interval): Duel {
  let [wins, losses] = [0, 0];
  const differences = a.shots.map((own, game) => {
    const other = b.shots[game] ?? FAULTED;
    if (own < other) wins++;
    if (own > other) losses++;
    return Math.min(own, most) - Math.min(other, most);
  });
  const { value, interval } = estimateWinRate(wins, losses, differences.length - wins - losses);
  const difference = estimateMean(differences, [least - most, most - least]);
  const [low, high] = interval;
  return {
    a: a.name,
    b: b.name,
    winRate: value,
    interval,
    better: low <= 0.5 && high >= 0.5 ? null : (low > 0.5 ? a : b).name,
    difference: { mean: difference.value, interval: difference.interval },
  };
}
