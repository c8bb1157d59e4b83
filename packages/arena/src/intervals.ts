/** Its low and high ends. All intervals here are at 95%. */
export type Interval = readonly [number, number];

export interface Estimate {
  readonly value: number;
  readonly interval: Interval;
}

const LEVEL = 0.95;
/** 95% of a normal distribution lies within this many standard deviations of its mean. */
const NORMAL_CRITICAL = 1.959963984540054;

/** The mean, with Student's interval. `bounds` are the least and most that a value can be. */
export function estimateMean(values: readonly number[], [least, most]: Interval): Estimate {
  const count = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  if (count < 2) return { value: mean, interval: [least, most] };
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (count - 1);
  const margin = studentCritical(count - 1) * Math.sqrt(variance / count);
  return { value: mean, interval: [Math.max(least, mean - margin), Math.min(most, mean + margin)] };
}

/**
 * The share of games won, with a tie as half a win. The interval is Tango's score interval for paired outcomes. With
 * no ties that is Wilson's, and like it, it keeps a width when every game goes the same way.
 */
export function estimateWinRate(wins: number, losses: number, ties: number): Estimate {
  const games = wins + losses + ties;

  /** Whether the games rule out that a win is likelier than a loss by this much. */
  function isRuledOut(lead: number): boolean {
    // Under that lead, the likeliest chance of a loss is the root of a quadratic.
    const linear = lead * (2 * games - wins + losses) - wins - losses;
    const lossChance = (Math.sqrt(linear ** 2 + 8 * games * losses * lead * (1 - lead)) - linear) / (4 * games);
    const variance = games * (2 * lossChance + lead * (1 - lead));
    return (wins - losses - games * lead) ** 2 > NORMAL_CRITICAL ** 2 * variance;
  }

  const seen = (wins - losses) / games;
  const asRate = (lead: number): number => (1 + lead) / 2;
  return {
    value: (wins + ties / 2) / games,
    interval: [asRate(boundary(seen, -1, isRuledOut)), asRate(boundary(seen, 1, isRuledOut))],
  };
}

/** How many standard errors hold 95% of Student's distribution. */
export function studentCritical(freedom: number): number {
  return Math.sqrt(freedom) * Math.tan(boundary(0, Math.PI / 2, (angle) => studentShare(freedom, angle) > LEVEL));
}

/** The share of Student's distribution within ±√freedom·tan(angle), which is a finite series in the cosine. */
function studentShare(freedom: number, angle: number): number {
  const isOdd = freedom % 2 === 1;
  const cosine = Math.cos(angle);
  let sum = 0;
  for (let power = Number(isOdd), term = isOdd ? cosine : 1; power <= freedom - 2; power += 2) {
    sum += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (angle + Math.sin(angle) * sum) / (Math.PI / 2) : Math.sin(angle) * sum;
}

/** Finds by bisection the point between `near` and `far` at which `isBeyond` turns true. */
function boundary(near: number, far: number, isBeyond: (point: number) => boolean): number {
  let [inside, outside] = [near, far];
  for (let step = 0; step < 50; step++) {
    const middle = (inside + outside) / 2;
    if (isBeyond(middle)) outside = middle;
    else inside = middle;
  }
  return outside;
}
