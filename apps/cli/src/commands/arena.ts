import { availableParallelism } from "node:os";
import { compare, dealGame, type FleetStyle, type Setup } from "@battleship/arena";
import { type Rules, roomRules } from "@battleship/core";
import { type Contender, type ContestOptions, holdContest } from "../arena/contest.ts";
import { describeReport, type Report } from "../arena/report.ts";
import { EXIT, orRefuse, Refused } from "../exit.ts";
import { drawSeed, openStrategy } from "../strategy.ts";
import { say, warn } from "../terminal/text.ts";

/** Every game's result is kept in memory. */
const MOST_GAMES = 10_000_000;

interface ArenaOptions extends Omit<ContestOptions, "jobs">, Partial<Rules> {
  readonly fleets: FleetStyle;
  readonly jobs?: number;
  readonly seed?: number;
  readonly unnamed?: boolean;
  readonly json?: boolean;
}

export async function runArena(names: readonly string[], options: ArenaOptions): Promise<void> {
  const { games, fleets, jobs = availableParallelism(), seed = drawSeed(), unnamed = false } = options;
  if (games > MOST_GAMES) throw new Refused(`--games must be at most ${MOST_GAMES}`);
  const setup: Setup = { seed, rules: orRefuse(roomRules(options)), fleets, unnamed };
  // Rules that no fleet fits and mistyped strategies are refused here, before any process has started.
  orRefuse(dealGame(setup, 0));
  for (const name of names) openStrategy(name, options);

  const contenders = await holdContest(names, setup, { ...options, jobs });
  // After Ctrl-C, only the games before the first unfinished one count. The later games that did finish are likely to
  // be the short ones, and would bias the mean.
  const played = Math.min(...contenders.map(({ shots }) => (shots.includes(0) ? shots.indexOf(0) : games)));
  if (played < games) warn(`stopped when every strategy had played ${played} of the ${games} games`);
  if (played === 0) return;
  const report = reportOn(contenders, setup, played);
  if (options.json) say(JSON.stringify(report));
  else for (const line of describeReport(report)) say(line);
  if (report.strategies.some(({ faults }) => faults > 0)) process.exitCode ??= EXIT.refused;
}

function reportOn(contenders: readonly Contender[], setup: Setup, games: number): Report {
  const tallies = contenders.map(({ name, shots }) => ({ name, shots: Array.from(shots.subarray(0, games)) }));
  const { strategies, pairs } = compare(setup.rules, tallies);
  const standings = strategies.map((standing, index) => {
    const { firstFault, timing } = contenders[index] ?? {};
    return {
      ...standing,
      firstFault: firstFault && standing.faults > 0 ? { ...firstFault, game: firstFault.game + 1 } : undefined,
      moveMs: timing?.count ? { mean: timing.mean / 1e6, p999: timing.percentile(99.9) / 1e6 } : undefined,
    };
  });
  return { strategies: standings, pairs, games, ...setup };
}
