// Measures the CPU time of `battleship arena` against that of the same strategies' thinking alone.
// It is bundled as the command is. Under tsx the strategies are slower, which would flatter the arena.
import { execFileSync } from "node:child_process";
import { loadavg } from "node:os";
import { dealGame, type Setup } from "@battleship/arena";
import { STRATEGIES, STRATEGY_NAMES, type Strategy, type StrategyName } from "@battleship/bots";
import { type Board, CLASSIC, makeBoard, recordShot, seededRandom } from "@battleship/core";

const SETUP: Setup = { rules: CLASSIC, fleets: "uniform", seed: 1, unnamed: false };
/** A few seconds of thinking for each. */
const GAMES: Record<StrategyName, number> = { random: 60_000, hunt: 15_000, density: 3000 };
const ROUNDS = 2;
/** Makes the command print its own CPU time, which takes in its threads. */
const TELL_CPU = `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.log(JSON.stringify(process.cpuUsage())));`;

const secondsOf = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1e6;

function arenaSeconds(name: StrategyName): number {
  const args = ["arena", name, "--games", `${GAMES[name]}`, "--seed", `${SETUP.seed}`, "--jobs", "1", "--json"];
  const output = execFileSync(process.execPath, ["--import", TELL_CPU, "dist/battleship.cjs", ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
  });
  return secondsOf(JSON.parse(output.trim().split("\n").at(-1) ?? ""));
}

interface Recorded {
  readonly board: Board;
  readonly seed: number;
}

function record(strategy: Strategy, number: number): Recorded {
  const game = dealGame(SETUP, number);
  if (!game.ok) throw new Error(game.message);
  const { board, seed, random, fire } = game.value;
  while (board.hitsLeft > 0) fire(strategy(board, random));
  return { board, seed };
}

/** Goes through recorded games, and asks the strategy for each move if there is one. */
function replaySeconds(games: readonly Recorded[], strategy?: Strategy): number {
  const before = process.cpuUsage();
  for (const { board, seed } of games) {
    const [replay, random] = [makeBoard(SETUP.rules), seededRandom(seed)];
    for (const shot of board.shots) {
      strategy?.(replay, random);
      recordShot(replay, shot);
    }
  }
  return secondsOf(process.cpuUsage(before));
}

/** A clock around each move would cost as much as a quick move, so a replay with no thinking is subtracted instead. */
function thinkingSeconds(name: StrategyName): number {
  // Few games are held at once, or collecting garbage would count as thinking.
  const held = 500;
  let seconds = 0;
  for (let first = 0; first < GAMES[name]; first += held) {
    const games = Array.from({ length: held }, (_, index) => record(STRATEGIES[name], first + index));
    seconds += replaySeconds(games, STRATEGIES[name]) - replaySeconds(games);
  }
  return seconds;
}

for (const name of STRATEGY_NAMES) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const [arena, thinking] = [arenaSeconds(name), thinkingSeconds(name)];
    return `${(arena / thinking).toFixed(2)} (${arena.toFixed(1)} s for ${thinking.toFixed(1)} s)`;
  });
  console.log(`${name}, ${GAMES[name]} games: ${rounds.join(", ")}`);
}
console.log(`load average ${loadavg()[0]?.toFixed(1)}`);
