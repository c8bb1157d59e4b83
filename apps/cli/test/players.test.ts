import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startReferee } from "../../../packages/check/test/referee.ts";
import { rig, SHIPS, scratch, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { battleship } from "./run.ts";

const PROTOCOLS = [
  ["--tcp", ({ tcpPort }) => tcpPort],
  ["--gateway", ({ url }) => url],
];

test("bots of the two protocols play each other, and agree on the score", async () => {
  const gateway = await rig();
  const bots = PROTOCOLS.map(([flag, address]) =>
    inProcess(["bot", flag, address(gateway), "--games", 5, "--room", "a b&c"]),
  );
  const scores = await Promise.all(
    bots.map(async (bot) => (await bot.says(/Game 5 of 5.*\n(\d) won, (\d) lost, 0 undecided/)).slice(1)),
  );
  expect(scores[0]).toEqual(scores[1].toReversed());
  expect((await Promise.all(bots.map((bot) => bot.done))).map(({ code }) => code)).toEqual([0, 0]);
});

test.each(PROTOCOLS)(
  "two bot runs of ten at once play each other and never themselves, by %s",
  async (flag, address) => {
    const gateway = await rig();
    const bot = (name) =>
      inProcess(["bot", flag, address(gateway), "--games", 10, "--parallel", 10, "--name", name, "--strategy", "hunt"]);
    const first = bot("ada");
    await gateway.until((seats) => seats.filter(({ phase }) => phase === "waiting").length === 10);
    expect((await Promise.all([first.done, bot("bob").done])).map(({ code }) => code)).toEqual([0, 0]);
    const { matches } = (await gateway.http.get("/api/matches")).body;
    expect(matches.map(({ players }) => players.map(({ name }) => name).sort())).toEqual(
      Array(10).fill(["ada", "bob"]),
    );
  },
);

test("another CSE 132 server is never sent a group", async () => {
  const { code, stdout } = await inProcess(["bot", "--tcp", await startReferee(), "--games", 2, "--parallel", 2]).done;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/1 won, 1 lost/)]);
});

test("a seed repeats a match on another server, whatever board it deals and whoever has the turn", async () => {
  const rules = { rows: 17, cols: 15, ships: [1, 4, 2, 6] };
  async function play() {
    const port = await startReferee({ rules, againAfterHit: true, turnAfterWin: true });
    const first = inProcess(["bot", "--tcp", port, "--seed", 1]);
    await first.says(/waiting for an opponent/);
    const second = inProcess(["bot", "--tcp", port, "--seed", 2, "--strategy", "hunt"]);
    return (await Promise.all([first.done, second.done])).map(({ stdout }) => stdout).join("");
  }
  const [once, twice] = await Promise.all([play(), play()]);
  expect(once).toMatch(/won after \d+ shots/);
  expect(twice).toBe(once);
});

test.each([
  [
    "export default async ({ marks, rules }) => ({ row: Math.floor(marks.indexOf(0) / rules.cols), col: marks.indexOf(0) % rules.cols });",
    0,
    /Game 4 of 4/,
  ],
  ["export default () => ({ row: 0, col: 0 });", 1, /the strategy chose {"row":0,"col":0}: that cell was already/],
  ["export default () => [1, 2];", 1, /two whole numbers/],
  ["export const pick = 1;", 1, /default export/],
])("a user's strategy: %s", async (source, status, words) => {
  const [gateway, path] = [await rig(), join(scratch(), "own.mjs")];
  writeFileSync(path, source);
  const { code, stdout, stderr } = await inProcess([
    "bot",
    "--gateway",
    gateway.url,
    "--strategy",
    path,
    "--vs",
    "random",
    "--games",
    4,
    "--parallel",
    2,
  ]).done;
  expect([code, stdout + stderr]).toEqual([status, expect.stringMatching(words)]);
});

test.each(PROTOCOLS)("play %s works from a pipe, with no control codes", async (flag, address) => {
  const gateway = await rig();
  const rival = await gateway.seat({ name: "\u001b]0;x\u0007" });
  const player = inProcess(["play", flag, address(gateway)]);
  const targets = SHIPS.map(({ row, col }) => `${col} ${row}`);
  player.child.stdin.end(["s", "Z 1 1", "", targets[0], "say hello", targets[0], ...targets.slice(1)].join("\n"));
  for (const cell of WATER.slice(0, 17)) await rival.fire(cell);
  const { code, stdout } = await player.done;
  expect(code).toBe(0);
  expect(stdout).toContain("<terminal player> hello");
  expect(stdout).toMatch(/Not moved.*Not fired: that cell was already.*You win!/s);
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});

test("play with no gateway running brings its own", async () => {
  const player = battleship(["play", "--vs", "random"], {
    env: { ...process.env, BATTLESHIP_GATEWAY: `127.0.0.1:${await unusedPort()}` },
  });
  player.child.stdin.write("\n");
  await player.says(/No gateway is running.*faces random \(bot\).*Your turn/s);
  expect((await player.stop("SIGINT")).code).toBe(0);
});

test("watch draws both boards and the chat, for a room, a finished match and a CSE 132 server", async () => {
  const gateway = await rig();
  const live = [inProcess(["watch", "--tcp", gateway.tcpPort]), battleship(["watch", "--gateway", gateway.url])];
  await Promise.all(live.map((watcher) => watcher.says(/Watching/)));
  const ada = await gateway.seat({ name: "ada" });
  inProcess(["bot", "--tcp", gateway.tcpPort]);
  await ada.fire(WATER[0]);
  await ada.say("hi\u001b[31m");
  for (const cell of WATER.slice(1)) if ((await ada.fire(cell)).status !== 200) break;
  const late = battleship(["watch", "--gateway", gateway.url, "--match", (await ada.state()).match]);
  for (const watcher of [...live, late]) await watcher.says(/<ada> hi\\u001b\[31m.*y\\x 0 1 2.*y\\x 0 1 2.* wins/s);
  expect([(await live[0].done).code, (await live[1].stop("SIGINT")).code]).toEqual([0, 0]);
});

test.each(["bot", "play", "watch", "join"])("%s says in one line when nobody is there", async (command) => {
  const running = inProcess([command, "--gateway", `127.0.0.1:${await unusedPort()}`]);
  running.child.stdin.write("\n");
  expect(await running.done).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^battleship: cannot reach the gateway.*\n$/),
  });
});

test("a TCP bot whose opponent resigns counts that as a win", async () => {
  const gateway = await rig();
  const seat = await gateway.seat({ name: "ada" });
  const bot = inProcess(["bot", "--tcp", gateway.tcpPort]);
  await seat.fire(WATER[0]);
  await seat.leave();
  expect(await bot.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ada resigned.*1 won, 0 lost, 0 undecided/s),
  });
});

test("watch says so when a server takes it for a player", async () => {
  const { code, stderr } = await inProcess(["watch", "--tcp", await startReferee({ noObservers: true })]).done;
  expect([code, stderr]).toEqual([2, expect.stringMatching(/does not serve observers/)]);
});

test("a wrong password or an unknown bot is a refusal", async () => {
  const { tcpPort, url } = await rig();
  expect(await inProcess(["bot", "--tcp", tcpPort, "--password", "no"]).done).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/password/),
  });
  expect(await inProcess(["bot", "--gateway", url, "--vs", "no"]).done).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/vs must be/),
  });
});

test("the demo plays a cross-protocol match to its end", async () => {
  expect(await battleship(["demo", "--pace", 0]).done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/TCP bot \(tcp\).*has no ship left/s),
  });
});

test.each([
  "gateway",
  "arena",
  "grade",
  "tournament",
  "admin",
  "migrate",
  "demo",
  "run",
  "join",
  "server",
  "client",
  "board",
  "bot",
  "play",
  "watch",
  "check",
])("help %s has an example", async (command) => {
  expect((await inProcess([command, "--help"]).done).stdout).toContain(
    `Examples:\n  battleship ${command === "server" ? "board" : command}`,
  );
});
