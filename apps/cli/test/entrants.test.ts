// The commands that take `--entry`, and what they do when something goes wrong in a tournament.
import { join } from "node:path";
import { getEntry, getResults } from "@battleship/client";
import { allCells, CLASSIC } from "@battleship/core";
import { expect, test } from "vitest";
import { folderOf, pairFolder } from "../../../packages/programs/test/folder.ts";
import { relayTo } from "../../gateway/test/relay.ts";
import { SHIPS, WATER } from "../../gateway/test/rig.ts";
import { tournamentOf } from "../../gateway/test/tournament-rig.ts";
import { inProcess } from "./in-process.ts";
import { fireInTurn } from "./rival.ts";

const entrant = (t, command, name, ...flags) =>
  inProcess([command, "--entry", t.codes[name], ...(flags.includes("--tcp") ? [] : ["--gateway", t.url]), ...flags]);

test.each(["http", "tcp"])("over %s, a second command with the code makes the waiting first one exit", async (how) => {
  const t = await tournamentOf(["ada", "bob"]);
  const flags = how === "tcp" ? ["--tcp", t.tcpPort] : [];
  const first = entrant(t, "bot", "ada", ...flags);
  await t.untilState(({ standings }) => standings[0].presence === "present");
  const second = entrant(t, "bot", "ada", ...flags);
  expect(await first.done).toMatchObject({ code: 1, stderr: expect.stringMatching(/same entry code/) });
  await t.instructor.finish();
  expect(await second.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/lab5 has finished. ada is 1st of 2/),
  });
});

test.each(["bot", "run"])("%s takes up the match of a command that was killed", async (command) => {
  const t = await tournamentOf(["ada", "bob"], { games: 1 });
  // Each hits and misses, and ada leaves one cell to find, which keeps the rest of the match short.
  void fireInTurn(await t.player(t.codes.bob), [WATER[0], ...SHIPS.slice(1), ...WATER.slice(1)]);
  const killed = await t.enter("ada");
  await killed.paired;
  for (const cell of [WATER[0], ...SHIPS.slice(0, -1)]) await killed.fire(cell);
  const args = command === "run" ? [pairFolder().folder, "--json"] : [];
  const { code, stdout } = await entrant(t, command, "ada", ...args).done;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Game 1 of 1: (won|lost) after .*\nlab5 has finished/)]);
  if (command === "run")
    expect(JSON.parse(stdout.split("\n").at(-2))).toMatchObject({ server: "agrees", client: "understood" });
  expect((await t.state()).played).toBe(1);
});

test("a forgotten command whose match was taken over exits, and does not take the next seat", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"] });
  const forgotten = entrant(t, "join", "ada");
  await forgotten.says(/Your turn/);
  const { match } = await t.seat({ entry: t.codes.ada });
  await t.admin.end(match, 1);
  expect(await forgotten.done).toMatchObject({ code: 1, stderr: expect.stringMatching(/same entry code/) });
  expect(await t.entry("ada")).toMatchObject({ owed: 1, presence: "missing" });
});

test("a command whose TCP connection breaks comes back to its match", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"], games: 1 });
  const relay = await relayTo(t.tcpPort);
  const bot = entrant(t, "bot", "ada", "--tcp", new URL(relay.url).port, "--pace", 10, "--games", 1);
  (await relay.until(({ received }) => received.includes("PlayerFires"))).client.destroy();
  expect((await bot.done).stdout).not.toMatch(/undecided/);
  const { results } = await getResults(t.url, t.id);
  expect(results).toMatchObject([{ reason: "sunk" }]);
  expect((await t.events(results[0].match)).filter(({ result }) => result === "wasted")).toEqual([]);
});

test("a command tries again after a hello that is turned down, and after a close before the welcome", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"], games: 1 });
  // The second connection asks for a seat, and the fourth asks how the entrant stands before the next try.
  const relay = await relayTo(t.tcpPort, (text) => {
    if (relay.links.length === 4) relay.links[3].client.destroy();
    return relay.links.length === 2 ? text.replace("xyzzy", "wrong") : text;
  });
  expect(await entrant(t, "bot", "ada", "--tcp", new URL(relay.url).port).done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Trying again.*\n.*Waiting for it.*\nGame 1 of 1: (won|lost) after/),
  });
});

/** A proxy that answers one request with this status itself: the first whose text starts so. */
async function proxyThatFails(port, start, status) {
  const statuses = [status];
  const relay = await relayTo(port, (text) => {
    if (!text.startsWith(start) || statuses.length === 0) return text;
    relay.links.find(({ sent }) => sent.endsWith(text)).client.end(`HTTP/1.0 ${statuses.pop()} Failed\r\n\r\n`);
    return "";
  });
  return relay.url;
}

test("a shot that fails on its way does not resign an entrant's match", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"], games: 1 });
  const proxy = await proxyThatFails(t.httpPort, "POST /seats/", 500);
  const { stdout } = await inProcess(["bot", "--entry", t.codes.ada, "--gateway", proxy]).done;
  expect(stdout).toMatch(/Trying again after this.*\nGame 1 of 1: (won|lost) after/);
});

test("drain does not take a gateway that is out of reach for one that has stopped", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"] });
  await t.player(t.codes.ada);
  const proxy = await proxyThatFails(t.httpPort, "GET /api/admin/status", 504);
  const drained = await inProcess(["admin", "drain", "--gateway", proxy, "--admin-token", "admin"]).done;
  expect(drained).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(/run this again/) });
});

test("a command waits out a drain", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"] });
  t.control.drain();
  const bot = entrant(t, "bot", "ada", "--tcp", t.tcpPort);
  await bot.says(/restarting/);
  await t.restart();
  expect((await bot.done).stdout).toMatch(/lab5 has finished/);
});

test("a broken strategy stops before it has forfeited everything", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"], games: 10 });
  const broken = join(folderOf({ "own.mjs": "export default () => null" }), "own.mjs");
  const { code, stderr } = await entrant(t, "bot", "ada", "--strategy", broken).done;
  expect([code, stderr, (await t.entry("ada")).owed]).toEqual([1, expect.stringMatching(/3 forfeits in a row/), 7]);
});

test("join keeps one port through all that is owed", async () => {
  const t = await tournamentOf(["ada"], { bots: ["hunt"] });
  const joined = entrant(t, "join", "ada");
  const port = (await joined.says(/port (\d+)/))[1];
  const fire = async ({ row, col }) =>
    (await fetch(`http://127.0.0.1:${port}/?x=${col}&y=${row}`, { method: "POST" })).status;
  for (let game = 0; game < 2; game++) {
    const cells = allCells(CLASSIC);
    while ((await fire(cells.pop() ?? WATER[0])) === 200);
  }
  expect(await joined.done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Game 2 of 2[\s\S]*lab5 has finished/),
  });
});

test("join --json gives an entrant one seat, and join refuses to play one board twice", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const { url } = JSON.parse((await entrant(t, "join", "ada", "--json").done).stdout);
  expect((await (await fetch(`${url}state`)).json()).name).toBe("ada");
  expect((await entrant(t, "join", "ada", "--server", 5000).done).stderr).toMatch(/battleship run/);
});

test("play asks for a fleet for each match, and ends with the place", async () => {
  const t = await tournamentOf(["ada", "bob"]);
  const player = entrant(t, "play", "ada");
  for (const game of [1, 2]) {
    await player.says(new RegExp(`Game ${game} of 2[\\s\\S]*Enter starts`));
    player.child.stdin.write("\n");
    const bob = await t.enter("bob");
    await bob.paired;
    await bob.leave();
  }
  expect((await player.done).stdout).toMatch(/ada is 1st of 2, with 2 won/);
  expect((await getEntry(t.url, t.codes.bob)).place).toBe(2);
});
