import { expect, test } from "vitest";
import { folderOf, isRunning } from "../../../packages/programs/test/folder.ts";
import { battleship } from "./run.ts";
import { ANSWER, EACH_LINE, FIRST_OPEN, NODE, PRELUDE } from "./strategy-sources.ts";

const CLIENT = new URL("../../../dist/index.js", import.meta.url).href;
const PROGRAM = `exec:${NODE} program.mjs {seed}`;
const SMALL = ["--rows", 4, "--cols", 5, "--ships", "2,3"];

const arena = (args, files = {}) => battleship(["arena", ...args], { cwd: folderOf(files) });
const reportOf = async (args, files) => JSON.parse((await arena([...args, "--json"], files).done).stdout);

test("it gives means with intervals, a histogram, win rates and a verdict", async () => {
  const args = ["random", "hunt", "--games", 100, "--seed", 1, "--jobs", 1];
  const [{ code, stdout }, { strategies, pairs }] = await Promise.all([arena(args).done, reportOf(args)]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^100 fleets placed uniformly.*seed 1.*#.*hunt is better than random\.\n {2}random wins/s);
  for (const { name, mean, interval } of strategies) {
    expect(stdout).toMatch(
      new RegExp(`${name} +${mean.toFixed(2)} +${interval.map((end) => end.toFixed(2)).join(" to ")}`),
    );
  }
  expect(pairs).toMatchObject([{ a: "random", b: "hunt", better: "hunt" }]);
  expect(pairs[0].interval[1]).toBeLessThan(0.5);
});

test("firing at random takes what theory says", async () => {
  const { strategies } = await reportOf(["random", "--games", 4000, "--seed", 1, "--jobs", 1, ...SMALL]);
  expect(strategies[0].mean).toBeCloseTo((5 * 21) / 6, 0.7);
});

test("a seed repeats exactly whatever --jobs is, even for strategies that remember earlier games", async () => {
  const files = {
    "own.mjs": `${FIRST_OPEN} let asked = 0;
      export default (board) => firstOpen(board, (asked++ + Math.floor(Math.random() * 3)) % 20);`,
    "program.mjs": `import { createInterface } from "node:readline"; ${FIRST_OPEN} let asked = Number(process.argv[2]);
      for await (const line of createInterface({ input: process.stdin }))
        console.log("debug\\n" + JSON.stringify(firstOpen(JSON.parse(line), asked++ % 20)));`,
  };
  const run = (seed, jobs) =>
    reportOf(["own.mjs", PROGRAM, "hunt", "--games", 8, "--seed", seed, "--jobs", jobs, ...SMALL], files);
  const [one, three, other] = await Promise.all([run(5, 1), run(5, 3), run(6, 1)]);
  expect(one.strategies.map(({ faults }) => faults)).toEqual([0, 0, 0]);
  expect(three).toEqual(one);
  expect(other.strategies).not.toEqual(one.strategies);
});

test("a module meets the same fleets and numbers as a built-in strategy, so a copy of one ties every game", async () => {
  const files = { "copy.mjs": `import { STRATEGIES } from "${CLIENT}"; export default STRATEGIES.density;` };
  const { strategies, pairs } = await reportOf(["copy.mjs", "density", "--games", 9, "--fleets", "edges"], files);
  expect(strategies[0].histogram).toEqual(strategies[1].histogram);
  expect(pairs).toMatchObject([{ winRate: 0.5, better: null, difference: { interval: [0, 0] } }]);
});

test("a module gets the same board at every shot as a program, which is sent all of it each time", async () => {
  const files = {
    "own.mjs": `${FIRST_OPEN} export default (board) => {
      const { rules, marks, shots } = board;
      console.log(JSON.stringify({ rules, marks: [...marks], shots }));
      const cell = firstOpen(board);
      for (const shot of shots) shot.result = "spoilt";
      return cell;
    };`,
    "program.mjs": `${PRELUDE} ${EACH_LINE(`console.log(line); ${ANSWER}`)}`,
  };
  const boardsOf = async (name) => (await arena([name, "--games", 2, "--seed", 1, ...SMALL], files).done).stderr;
  const [toModule, toProgram] = await Promise.all([boardsOf("own.mjs"), boardsOf(PROGRAM)]);
  expect(toModule).toMatch(/"result":"sunk","ship":\d/);
  expect(toModule).toBe(toProgram);
});

test("a fault loses its own game and no other, and is explained", async () => {
  const files = {
    "own.mjs": `${FIRST_OPEN} export default (board) => {
      if (board.shots[2]?.result === "hit") throw new Error("unlucky");
      return firstOpen(board);
    };`,
  };
  const { code, stdout, stderr } = await arena(["own.mjs", "hunt", "--games", 12, "--seed", 1, ...SMALL], files).done;
  expect(code).toBe(1);
  expect(stderr).toMatch(/own.mjs loses game \d+: it threw: unlucky/);
  expect(stdout).toMatch(/own.mjs failed in [1-9] of 12 games.*as 20 shots.\n {2}In game \d+ it threw: unlucky/);
});

test("a module's time limit is for each move and not for the whole game, and its cells must be open", async () => {
  const files = {
    "own.mjs": `${PRELUDE} fs.appendFileSync("starts", ".");
      const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      const slow = (board) => pause(300) && firstOpen(board);
      export default [() => pause(), () => ({ row: 0, col: 0 }), slow][fs.statSync("starts").size - 1];`,
  };
  const flags = ["--rows", 2, "--cols", 2, "--ships", "2,2", "--jobs", 1, "--move-timeout", 1, "--json"];
  const { stdout, stderr } = await arena(["own.mjs", "--games", 3, ...flags], files).done;
  expect(stderr).toMatch(/game 1: it gave no answer within 1 s.*game 2: it chose .* already fired on/s);
  expect(JSON.parse(stdout).strategies).toMatchObject([{ faults: 2, histogram: { 4: 1 } }]);
});

test("--timing times the moves, in threads and in a module's process too", async () => {
  const files = { "own.mjs": `${FIRST_OPEN} export default (board) => firstOpen(board);` };
  const { strategies } = await reportOf(["density", "own.mjs", "--games", 4, "--timing", "--jobs", 1], files);
  for (const { moveMs } of strategies) expect(moveMs.mean).toBeGreaterThan(0);
});

test("Ctrl-C ends a strategy, and reports the games that all have played", async () => {
  const files = {
    "own.mjs": `${FIRST_OPEN} let games = 0; export default (board) => {
      if (board.shots.length === 0 && ++games === 3) for (console.error("stuck", process.pid); ; );
      return firstOpen(board);
    };`,
  };
  const running = arena(["hunt", "own.mjs", "--jobs", 1, "--move-timeout", 600, "--json"], files);
  const [, pid] = await running.says(/stuck (\d+)/);
  const { code, stdout } = await running.stop("SIGINT");
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { games: 2, strategies: [{ faults: 0 }, { faults: 0 }] }]);
  await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
});

test.each([
  [["hunt", "densty"], /there is no file densty/],
  [["hunt", "broken.mjs"], /broken.mjs cannot be loaded/],
  [["hunt", "--rows", 101], /rows: 101 is not/],
  [["hunt", "--ships", "5,x"], /whole number/],
  [["hunt", "--rows", 5, "--cols", 5, "--fleets", "apart"], /no way was found to place these ships apart on 5×5/],
])("%j is refused", async (args, words) => {
  const result = await arena(args, { "broken.mjs": "export default (" }).done;
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(words) });
});
