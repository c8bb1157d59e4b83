// Bradley–Terry ratings: an entrant who is `d` stronger than another wins with the probability 1 / (1 + e^-d).
// Before any game, strengths are believed to be spread normally, which keeps a perfect score's rating finite.
import type { Pair } from "@battleship/core";

const MEAN_RATING = 1500;
/** On the Elo scale, 400 points are odds of ten to one. */
const POINTS_A_UNIT = 400 / Math.LN10;
/** One over the variance of that belief, whose standard deviation is 400 points. */
const PRIOR_PRECISION = (POINTS_A_UNIT / 400) ** 2;
const Z_95 = 1.96;
/** The fit is done when no strength moves by a thousandth of a point. */
const TOLERANCE = 0.001 / POINTS_A_UNIT;
const MOST_SWEEPS = 200;
const SWEEPS_A_STEP = 8;

export interface Rating {
  readonly rating: number;
  readonly interval: Pair<number>;
}

interface Estimate {
  readonly wins: number;
  /** How many games it has played against each entrant. */
  readonly games: Float64Array;
  strength: number;
  /** How much its games say about its strength: the sum of their variances. */
  information: number;
}

/** `wins[a][b]` is how often a beat b. Ratings are whole points, and their mean is 1500. */
export function rate(wins: readonly (readonly number[])[]): Rating[] {
  const fitting = fitRatings(wins);
  while (true) {
    const step = fitting.next();
    if (step.done) return step.value;
  }
}

/** `rate` in small steps, so that a caller can do other work between them. Only the first step reads `wins`. */
export function* fitRatings(wins: readonly (readonly number[])[]): Generator<undefined, Rating[]> {
  const estimates = wins.map((_, own) => firstEstimate(wins, own));
  const active = estimates.filter(({ games }) => games.some(Boolean));
  for (let sweeps = 0; sweeps < MOST_SWEEPS; sweeps++) {
    if (sweep(estimates, active) < TOLERANCE) break;
    if (sweeps % SWEEPS_A_STEP === 0) yield;
  }
  // A rating is a distance from the mean, and the entrant is itself part of that mean. In a small field this makes
  // the interval narrower.
  const narrowing = (active.length / Math.max(1, active.length - 1)) ** 2;
  const points = (strength: number): number => Math.round(MEAN_RATING + POINTS_A_UNIT * strength);
  return estimates.map(({ strength, information }) => {
    const margin = Z_95 / Math.sqrt(information * narrowing + PRIOR_PRECISION);
    return { rating: points(strength), interval: [points(strength - margin), points(strength + margin)] };
  });
}

function firstEstimate(wins: readonly (readonly number[])[], own: number): Estimate {
  const row = wins[own] ?? [];
  const games = new Float64Array(wins.length);
  let won = 0;
  for (let other = 0; other < wins.length; other++) {
    won += row[other] ?? 0;
    games[other] = (row[other] ?? 0) + (wins[other]?.[own] ?? 0);
  }
  return { wins: won, games, strength: 0, information: 0 };
}

/** Improves each entrant's strength in turn, and gives the size of the largest change. */
function sweep(estimates: readonly Estimate[], active: readonly Estimate[]): number {
  const odds = Float64Array.from(estimates, ({ strength }) => Math.exp(strength));
  let largest = 0;
  for (const [own, estimate] of estimates.entries()) {
    largest = Math.max(largest, Math.abs(improve(estimate, odds)));
    odds[own] = Math.exp(estimate.strength);
  }
  // Games only compare entrants and say nothing about the mean, so the steps alone would be slow to bring it to 0.
  const mean = active.reduce((sum, { strength }) => sum + strength, 0) / active.length;
  for (const estimate of active) estimate.strength -= mean;
  return largest;
}

/** Takes one step of Newton's method for one entrant, and gives its size. `odds` has e^strength for every entrant. */
function improve(estimate: Estimate, odds: Float64Array): number {
  const { wins, games, strength } = estimate;
  const ownOdds = Math.exp(strength);
  let expectedWins = 0;
  let information = 0;
  for (let other = 0; other < odds.length; other++) {
    const played = games[other];
    if (!played) continue;
    const chance = ownOdds / (ownOdds + (odds[other] ?? 1));
    expectedWins += played * chance;
    information += played * chance * (1 - chance);
  }
  const step = (wins - expectedWins - PRIOR_PRECISION * strength) / (information + PRIOR_PRECISION);
  // Far from the answer, a whole step can overshoot.
  estimate.strength += Math.max(-1, Math.min(1, step));
  estimate.information = information;
  return step;
}
