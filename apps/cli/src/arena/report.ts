import type { Comparison, Duel, FleetStyle, Interval, Setup, Standing } from "@battleship/arena";
import { alignColumns } from "../terminal/columns.ts";

const MOST_BINS = 16;
const BAR_WIDTH = 16;
/** So that the histogram fits in 80 columns. */
const SIDE_BY_SIDE = 3;

const PLACED: Record<FleetStyle, string> = { uniform: "uniformly", edges: "along the edges", apart: "apart" };

export interface ArenaStanding extends Standing {
  /** The lowest-numbered game with a fault, counted from 1. */
  readonly firstFault?: { readonly game: number; readonly why: string } | undefined;
  readonly moveMs?: { readonly mean: number; readonly p999: number } | undefined;
}

/** What `--json` prints. */
export interface Report extends Comparison, Setup {
  readonly games: number;
  readonly strategies: readonly ArenaStanding[];
}

export function describeReport({ games, seed, rules, fleets, unnamed, strategies, pairs }: Report): string[] {
  const board = `${rules.rows}×${rules.cols} with ships of ${rules.ships.join(", ")}${unnamed ? ", unnamed when sunk" : ""}`;
  const paragraphs = [
    [`${games} ${games === 1 ? "fleet" : "fleets"} placed ${PLACED[fleets]} on ${board}; seed ${seed}.`],
    describeStandings(strategies),
    ...drawHistograms(strategies, games),
    strategies.flatMap((standing) => describeFaults(standing, games, rules.rows * rules.cols)),
    ...pairs.map(describeDuel),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

const asShots = (shots: number): string => shots.toFixed(2);
const asPercent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const asRange = (interval: Interval, form: (value: number) => string): string => interval.map(form).join(" to ");

function describeStandings(strategies: readonly ArenaStanding[]): string[] {
  const isTimed = strategies.some(({ moveMs }) => moveMs);
  return alignColumns(
    ["strategy", "mean shots", "95% interval", ...(isTimed ? ["ms a move", "99.9th percentile"] : [])],
    strategies.map(({ name, mean, interval, moveMs }) => [
      name,
      asShots(mean),
      asRange(interval, asShots),
      ...(moveMs ? [moveMs.mean, moveMs.p999].map((ms) => ms.toFixed(3)) : []),
    ]),
  );
}

/** All strategies share their bins and their scale, so that the shapes can be compared by eye. */
function drawHistograms(strategies: readonly Standing[], games: number): string[][] {
  const seen = [...new Set(strategies.flatMap(({ histogram }) => Object.keys(histogram).map(Number)))];
  if (seen.length === 0) return [];
  const [least, most] = [Math.min(...seen), Math.max(...seen)];
  const width = Math.ceil((most - least + 1) / MOST_BINS);
  const starts = Array.from({ length: Math.floor((most - least) / width) + 1 }, (_, bin) => least + bin * width);
  const countIn = ({ histogram }: Standing, start: number): number =>
    Array.from({ length: width }, (_, step) => histogram[start + step] ?? 0).reduce((sum, count) => sum + count);
  const tallest = Math.max(...strategies.flatMap((standing) => starts.map((start) => countIn(standing, start))));
  const drawBar = (count: number): string =>
    count === 0
      ? ""
      : `${asPercent(count / games).padStart(5)} ${"#".repeat(Math.round((BAR_WIDTH * count) / tallest))}`;

  return Array.from({ length: Math.ceil(strategies.length / SIDE_BY_SIDE) }, (_, group) => {
    const shown = strategies.slice(group * SIDE_BY_SIDE, (group + 1) * SIDE_BY_SIDE);
    return alignColumns(
      ["shots", ...shown.map(({ name }) => name)],
      starts.map((start) => [
        [...new Set([start, Math.min(most, start + width - 1)])].join("-"),
        ...shown.map((standing) => drawBar(countIn(standing, start))),
      ]),
    );
  });
}

function describeFaults({ name, faults, firstFault }: ArenaStanding, games: number, cells: number): string[] {
  if (!firstFault) return [];
  return [
    `${name} failed in ${faults} of ${games} games. Each counts as lost, and as ${cells} shots.`,
    `  In game ${firstFault.game} it ${firstFault.why}`,
  ];
}

function describeDuel({ a, b, winRate, interval, better, difference }: Duel): string[] {
  const verdict = better
    ? `${better} is better than ${better === a ? b : a}.`
    : `These games do not show whether ${a} or ${b} is better.`;
  const isFewer = difference.mean <= 0;
  const [low, high] = difference.interval;
  const margin = `${asShots(Math.abs(difference.mean))} ${isFewer ? "fewer" : "more"} shots`;
  const range = asRange(isFewer ? [-high, -low] : [low, high], asShots);
  return [
    verdict,
    `  ${a} wins ${asPercent(winRate)} (${asRange(interval, asPercent)}), and takes ${margin} (${range}).`,
  ];
}
