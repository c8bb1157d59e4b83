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

export interface Rating {
  readonly rating: number;
  readonly interval: Pair<number>;
}

interface Estimate {
  readonly wins: number;
  /** Against each entrant. */
  readonly games: Float64Array;
  strength: number;
  /** How much its games say about its strength: the sum of their variances. */
  information: number;
}

/** `wins[a][b]` is how often a beat b. Ratings are whole points, and their mean is 1500. */
export function rate(wins: readonly (readonly number[])[]): Rating[] {
  const estimates = wins.map((row, own): Estimate => {
    const games = new Float64Array(wins.length);
    for (let other = 0; other < games.length; other++) games[other] = (row[other] ?? 0) + (wins[other]?.[own] ?? 0);
    return { wins: row.reduce((sum, count) => sum + count, 0), games, strength: 0, information: 0 };
  });
  const active = estimates.filter(({ games }) => games.some(Boolean));
  for (let sweeps = 0; sweeps < MOST_SWEEPS; sweeps++) {
    if (sweep(estimates, active) < TOLERANCE) break;
  }
  // A rating is a distance from the mean, of which the entrant is itself a part. That narrows it in a small field.
  const narrowing = (active.length / Math.max(1, active.length - 1)) ** 2;
  const points = (strength: number): number => Math.round(MEAN_RATING + POINTS_A_UNIT * strength);
  return estimates.map(({ strength, information }) => {
    const margin = Z_95 / Math.sqrt(information * narrowing + PRIOR_PRECISION);
    return { rating: points(strength), interval: [points(strength - margin), points(strength + margin)] };
  });
}

/** Takes a Newton step for each entrant in turn, and gives the size of the largest. */
function sweep(estimates: readonly Estimate[], active: readonly Estimate[]): number {
  const odds = Float64Array.from(estimates, ({ strength }) => Math.exp(strength));
  let largest = 0;
  for (const [own, estimate] of estimates.entries()) {
    const ownOdds = Math.exp(estimate.strength);
    let expectedWins = 0;
    let information = 0;
    for (let other = 0; other < odds.length; other++) {
      const chance = ownOdds / (ownOdds + (odds[other] ?? 1));
      const expected = chance * (estimate.games[other] ?? 0);
      expectedWins += expected;
      information += expected * (1 - chance);
    }
    const step = (estimate.wins - expectedWins - PRIOR_PRECISION * estimate.strength) / (information + PRIOR_PRECISION);
    // Far from the answer, a whole step can overshoot.
    estimate.strength += Math.max(-1, Math.min(1, step));
    estimate.information = information;
    odds[own] = Math.exp(estimate.strength);
    largest = Math.max(largest, Math.abs(step));
  }
  // Games say nothing of the mean, so the steps would take long to bring it to 0, where it ends up.
  const mean = active.reduce((sum, { strength }) => sum + strength, 0) / active.length;
  for (const estimate of active) estimate.strength -= mean;
  return largest;
}
