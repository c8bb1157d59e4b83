import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf, isRunning, pairFolder } from "../../../packages/programs/test/folder.ts";
import { rig } from "../../gateway/test/rig.ts";
import { publicNameOf } from "../src/strategy.ts";
import { BATTLESHIP, battleship, start } from "./run.ts";
import { ANSWER, EACH_LINE, NODE, PRELUDE } from "./strategy-sources.ts";

const KINDS = { module: "own.mjs", program: `exec:${NODE} own.mjs` };

/** Starts a command in a folder whose own.mjs has this source. */
function withOwn(source, args) {
  const cwd = folderOf({ "own.mjs": `${PRELUDE}\n${source}` });
  return { cwd, ...battleship(args, { cwd, env: { ...process.env, OWN_SETTING: "kept" } }) };
}

async function bot(source, flags = [], strategy = KINDS.module) {
  const { url } = await rig();
  return withOwn(source, ["bot", "--gateway", url, "--vs", "random", "--strategy", strategy, ...flags]);
}

describe("a module", () => {
  test("cannot spoil the bot's board, and finds its own as the docs describe it", async () => {
    const { done } = await bot(`export default (board) => {
      if (!(Array.isArray(board.marks) && board.hitsLeft > 0 && process.env.OWN_SETTING)) throw new Error("no");
      const cell = firstOpen(board);
      board.shots.pop(); board.marks.fill(1); board.rules.ships.pop();
      console.log("debug", JSON.stringify({ row: 0, col: 0 })); console.log('{"row":0,"col":0}'); process.stdout.write(".");
      return cell;
    }`);
    const { code, stdout } = await done;
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^debug.*(won|lost) after ([2-9]\d|100) shots/s)]);
  });

  test("may keep state between shots, by game or by board, however many games run at once", async () => {
    const source = `let next; const counts = new WeakMap();
      export default async (board) => {
        next = board.shots.length === 0 ? 0 : next + 1;
        counts.set(board, (counts.get(board) ?? -1) + 1);
        return { row: Math.floor(next / 10), col: counts.get(board) % 10 };
      }`;
    const { code, stdout } = await (await bot(source, ["--games", 4, "--parallel", 2])).done;
    expect([code, stdout.match(/after \d+ shots/g).length]).toEqual([0, 4]);
  });

  const FAULTS = [
    ["throw new Error('oops')", /threw: oops, at .*own\.mjs:\d+/],
    ["for (;;);", /gave no answer within 1 s/],
    ["return new Promise(() => {})", /gave no answer within 1 s/],
    ["process.exit(0)", /ended without an answer, with exit status 0/],
    ["return { row: 1.5, col: '2' }", /chose { row: 1.5, col: '2' }: it must give .* whole numbers/],
    ["return { row: 10, col: 0 }", /chose {"row":10,"col":0}: that cell is outside/],
  ];

  test("loses one game for each kind of fault, is told why, and plays the next", async () => {
    // Each fault ends its process, so a file counts the games.
    const source = `fs.appendFileSync("starts", ".");
      const fault = [${FAULTS.map(([code]) => `() => { ${code} }`)}][fs.statSync("starts").size - 1];
      export default fault ?? ((board) => firstOpen(board));`;
    const { tcpPort } = await rig();
    const games = FAULTS.length + 1;
    const flags = ["--vs", "random", "--games", games, "--move-timeout", 1, "--strategy", "own.mjs"];
    const { code, stdout } = await withOwn(source, ["bot", "--tcp", tcpPort, ...flags]).done;
    const lines = stdout.split("\n");
    for (const [index, [, words]] of FAULTS.entries()) {
      expect(lines[index]).toContain(`Game ${index + 1} of ${games}: lost, because the strategy `);
      expect(lines[index]).toMatch(words);
    }
    const [last, summary] = lines.slice(FAULTS.length);
    expect([code, last, summary]).toEqual([1, expect.stringMatching(/after/), expect.stringMatching(/0 undecided/)]);
  });

  test("repeats with a seed even if it uses Math.random", async () => {
    const source = `export default (board, random) => { console.log(random(), Math.random()); throw 1; }`;
    const run = async (seed) => (await (await bot(source, ["--seed", seed])).done).stdout.split("\n")[0];
    const [once, twice, other] = await Promise.all([run(1), run(1), run(2)]);
    expect(once).toMatch(/^0\.\d+ 0\.\d+$/);
    expect([twice === once, other === once]).toEqual([true, false]);
  });
});

test.runIf(process.platform === "linux")("a command that is slow to fail is refused all the same", async () => {
  const source = "for (const until = Date.now() + 800; Date.now() < until; ); process.exit(2);";
  const { code, stderr } = await (await bot(source, [], KINDS.program)).done;
  expect([code, stderr]).toEqual([1, expect.stringContaining("cannot be started, and ended with status 2")]);
});

test.each([
  ["own.mjs", "export default (]", /own.mjs cannot be loaded: .*, on line \d+\n/],
  ["own.mjs", `throw new Error("one\\ntwo")`, /cannot be loaded: one two/],
  ["densty", "", /there is no file densty; a strategy is random/],
  ["exec:", "", /a command must follow/],
  ["exec:no-such-command", "", /cannot be started/],
])("%s is refused before it takes a seat", async (strategy, source, words) => {
  const gateway = await rig();
  const running = withOwn(source, ["bot", "--gateway", gateway.url, "--vs", "hunt", "--strategy", strategy]);
  expect(await running.done).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(words) });
  expect((await gateway.http.get("/api/matches")).body.matches).toEqual([]);
});

describe.skipIf(process.platform !== "linux")("an endless loop and its children", () => {
  const LOOP = `const children = [false, true].map((detached) => spawn("sleep", ["600"], { detached, stdio: "ignore" }));
    console.error("pids", process.pid, ...children.map(({ pid }) => pid)); for (;;);`;
  test.each([
    ["module", "SIGINT", `export default () => { ${LOOP} }`],
    ["program", "SIGTERM", EACH_LINE(LOOP)],
  ])("of a %s end at %s", async (kind, signal, source) => {
    const running = await bot(source, [], KINDS[kind]);
    const pids = (await running.says(/pids (\d+) (\d+) (\d+)/)).slice(1);
    expect((await running.stop(signal)).code).toBe(0);
    await expect.poll(() => pids.filter(isRunning), { timeout: 10_000 }).toEqual([]);
  });
});

test("an answer that comes after its match has ended is not taken for the next match's", async () => {
  const gateway = await rig();
  const source = `export default (board) => isFirstTime() ? (console.error("thinking"), new Promise(() => {})) : firstOpen(board)`;
  const running = withOwn(source, ["bot", "--gateway", gateway.url, "--games", 2, "--strategy", "own.mjs"]);
  await gateway.until((seats) => seats.length === 1);
  const rival = await gateway.seat();
  await running.says(/thinking/);
  await rival.leave();
  battleship(["bot", "--gateway", gateway.url, "--strategy", "hunt"]);
  expect(await running.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 of 2: won.*\n.*after \d+/) });
});

test("run takes a program as its strategy, and a fault costs one game and blames no other program", async () => {
  const { url } = await rig();
  const source = EACH_LINE(`if (isFirstTime()) process.exit(3); ${ANSWER}`);
  // Without its client, which would be started once for every shot.
  const { folder } = pairFolder();
  rmSync(join(folder, "client.cjs"));
  const flags = ["--vs", "density", "--games", 2, "--json", "--strategy", KINDS.program];
  const { code, stdout } = await withOwn(source, ["run", folder, "--gateway", url, ...flags]).done;
  expect(stdout).toMatch(/1 of 2: lost, because the strategy ended without an answer, with exit status 3.*after \d+/s);
  expect([code, JSON.parse(stdout.trim().split("\n").at(-1))]).toMatchObject([
    1,
    { games: [{ result: "lost" }, {}], server: "agrees" },
  ]);
});

test("others see a strategy's file, and none of its other arguments", () => {
  const names = ["hunt", "./a/own.js", "exec:KEY=secret python3 -u bots/ada.py --key secret", "exec:KEY=secret ./a"];
  expect(names.map(publicNameOf)).toEqual(["hunt", "own.js", "ada.py", "program"]);
});

test("Ctrl-C in play resigns where a signal to oneself is fatal, as on Windows", async () => {
  const gateway = await rig();
  const rival = await gateway.player("rival");
  const cwd = folderOf({
    "windows.cjs": `process.stdin.isTTY = process.stdout.isTTY = true; process.stdout.hasColors = () => false;
      const kill = process.kill; process.kill = (pid) => kill(pid, "SIGKILL");`,
  });
  const args = ["--require", "./windows.cjs", BATTLESHIP, "play", "--gateway", gateway.url];
  const player = start(process.execPath, args, { cwd, env: { ...process.env, TERM: "xterm" } });
  await player.says(/Enter starts/);
  player.child.stdin.write("\r");
  await rival.until(({ tag }) => tag === "PlayerTurn");
  player.child.stdin.write("\u0003");
  expect((await player.done).code).toBe(0);
  expect((await rival.rest()).at(-2).text).toMatch(/resigned/);
});
