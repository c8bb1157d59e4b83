import { parseArgs } from "node:util";
import { isStrategyName, STRATEGIES, STRATEGY_NAMES, type Strategy } from "@battleship/bots";
import {
  CLASSIC,
  makeBoard,
  messageOf,
  type Rules,
  randomFleet,
  recordShot,
  seededRandom,
  strike,
} from "@battleship/core";

const USAGE = `usage: npm run strength -- [--games 30000] [--seed 1] [--strategy ${STRATEGY_NAMES.join("|")}]`;

const LARGEST: Rules = { rows: 100, cols: 100, ships: Array.from({ length: 127 }, (_, ship) => 1 + (ship % 40)) };

/** `share` is the part of `--games` played on that board: a large one takes many more moves. */
const BOARDS = [
  { label: "classic", rules: CLASSIC, share: 1 },
  { label: "20×20, 5 ships", rules: { ...CLASSIC, rows: 20, cols: 20 }, share: 1 / 100 },
  { label: "100×100, 127 ships", rules: LARGEST, share: 1 / 10_000 },
] as const;

interface Trial {
  readonly strategy: Strategy;
  readonly rules: Rules;
  readonly named: boolean;
}

/** Plays one game and gives the milliseconds of each move. A seed deals the same fleet in every trial. */
function play({ strategy, rules, named }: Trial, seed: number): number[] {
  const random = seededRandom(seed);
  const fleet = randomFleet(rules, random);
  const board = makeBoard(rules);
  const times: number[] = [];
  while (board.hitsLeft > 0) {
    const before = performance.now();
    const { row, col } = strategy(board, random);
    times.push(performance.now() - before);
    const { result, ship } = strike(board, fleet, { row, col });
    recordShot(board, { row, col, result, ship: named ? ship : undefined });
  }
  return times;
}

function mean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function measure(trial: Trial, games: number, seed: number): string {
  const seeds = seededRandom(seed);
  const played = Array.from({ length: games }, () => play(trial, seeds() * 2 ** 32));
  const shots = Float64Array.from(played, (game) => game.length);
  const times = Float64Array.from(played.flat()).sort();
  const average = mean(shots);
  const error = Math.sqrt(mean(shots.map((count) => (count - average) ** 2)) / Math.max(1, games - 1));
  const slow = times[Math.floor(times.length * 0.999)] ?? 0;
  const strength = `${average.toFixed(2)} ± ${error.toFixed(2)} shots in ${games} games`;
  return `${strength.padEnd(38)} a move: mean ${mean(times).toFixed(3)} ms, p99.9 ${slow.toFixed(3)} ms`;
}

function main(): void {
  const { values } = parseArgs({
    options: {
      games: { type: "string", default: "30000" },
      seed: { type: "string", default: "1" },
      strategy: { type: "string", default: "density" },
    },
  });
  const games = Number(values.games);
  const seed = Number(values.seed);
  if (!Number.isInteger(games) || games < 1) throw new Error("--games takes a whole number from 1 up");
  if (!Number.isInteger(seed)) throw new Error("--seed takes a whole number");
  if (!isStrategyName(values.strategy)) throw new Error(`there is no strategy "${values.strategy}"`);

  console.log(`${values.strategy}, seed ${seed}, mean ± standard error`);
  for (const { label, rules, share } of BOARDS) {
    for (const named of [true, false]) {
      const figures = measure({ strategy: STRATEGIES[values.strategy], rules, named }, Math.ceil(games * share), seed);
      console.log(`${label.padEnd(20)} ${named ? "named  " : "unnamed"}  ${figures}`);
    }
  }
}

try {
  main();
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  process.exitCode = 2;
}
