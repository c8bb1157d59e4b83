import type { Standing } from "@battleship/client";
import type { VNode } from "preact";

const MEAN = 1500;
/** The scale grows and shrinks in steps of this many points, so that it seldom moves. */
const STEP = 200;

/** The ratings at the two ends of every bar's track. */
export interface Scale {
  readonly low: number;
  readonly high: number;
}

export function scaleFor(standings: readonly Standing[]): Scale {
  const ends = standings.flatMap(({ played, interval }) => (played > 0 ? interval : []));
  const reach = (distances: number[]): number => STEP * Math.ceil(Math.max(STEP, ...distances) / STEP);
  return { low: MEAN - reach(ends.map((end) => MEAN - end)), high: MEAN + reach(ends.map((end) => end - MEAN)) };
}

const along = ({ low, high }: Scale, rating: number): string => `${(100 * (rating - low)) / (high - low)}%`;

export function RatingAxis({ scale }: { readonly scale: Scale }): VNode {
  return (
    <span class="axis">
      <span>{scale.low}</span> <b>95% interval</b> <span>{scale.high}</span>
    </span>
  );
}

/** A dot for the rating on a bar for its interval. If two bars overlap widely, their order may be luck. */
export function RatingBar({ standing, scale }: { readonly standing: Standing; readonly scale: Scale }): VNode | null {
  const { played, rating, interval } = standing;
  if (played === 0) return null;
  const words = `${rating}, between ${interval[0]} and ${interval[1]}`;
  const places = { mean: MEAN, from: interval[0], to: interval[1], at: rating };
  const style = Object.fromEntries(Object.entries(places).map(([name, value]) => [`--${name}`, along(scale, value)]));
  return <span class="track" role="img" aria-label={words} title={words} style={style} />;
}
