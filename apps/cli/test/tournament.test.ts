import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getEntry, getResults } from "@battleship/client";
import { allCells, CLASSIC } from "@battleship/core";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { pairFolder } from "../../../packages/programs/test/folder.ts";
import { relayTo } from "../../gateway/test/relay.ts";
import { scratch, WATER } from "../../gateway/test/rig.ts";
import { tournamentOf } from "../../gateway/test/tournament-rig.ts";
import { battleship, gatewayProcess } from "./run.ts";

const rowsOf = ({ stdout }) => parse(stdout, { columns: true });
const ROSTER = "\ufeffLab 5;\r\nStudent;ID;Won\r\n  Points Possible;;10\r\nLovelace, Ada;007;x\r\n;;\r\n=1+1;@2;y\r\n";

function fileOf(name, content) {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** A gateway process, and the commands of someone who has its data folder at hand. */
async function instructor() {
  const gateway = await gatewayProcess();
  const command = (...args) => battleship([...args, "--gateway", gateway.url, "--data", gateway.data]);
  const tournament = (...args) => command("tournament", ...args).done;
  return { gateway, command, tournament, admin: (...args) => command("admin", ...args).done };
}

const entrant = (t, command, name, ...flags) =>
  battleship([command, "--entry", t.codes[name], ...(flags.includes("--tcp") ? [] : ["--gateway", t.url]), ...flags]);

test("from a roster to the grade book, through a kill of the gateway", async () => {
  const { gateway, tournament } = await instructor();
  const created = await tournament("create", "lab5", "--roster", fileOf("roster.csv", ROSTER), "--bots", "random");
  const [ada, formula] = rowsOf(created);
  expect(created.stderr).toMatch(/line 1, "Lab 5", is not taken.*\n.*line 3, "Points Possible"/);
  expect([ada.name, formula.name, Object.keys(ada)]).toEqual(["Lovelace, Ada", "'=1+1", ["name", "code"]]);
  const bots = [
    battleship(["bot", "--entry", ada.code, "--gateway", gateway.url, "--pace", 3]),
    battleship(["bot", "--entry", formula.code, "--tcp", gateway.tcpPort, "--strategy", "random", "--pace", 3]),
  ];
  for (const bot of bots) await bot.says(/owe 4 matches. It has not started yet/);
  expect((await tournament("start", "LAB5")).stdout).toMatch(/lab5 is running/);
  await bots[0].says(/Game 1 of 4/);
  await gateway.stop();
  await bots[1].says(/Waiting for it/);
  await gateway.again();

  const ends = await Promise.all(bots.map(({ done }) => done));
  expect(ends.map(({ code }) => code)).toEqual([0, 0]);
  expect(ends[0].stdout).toMatch(/Game 4 of 4: won.*\n.*Lovelace, Ada.* 1st of 3, with 4 won and 0 lost.\n$/);
  const sheet = rowsOf(await tournament("export", "lab5"));
  expect(sheet[0]).toMatchObject({
    name: "Lovelace, Ada",
    place: "1",
    won: "4",
    unplayed: "0",
    ID: "007",
    "Won (roster)": "x",
  });
  expect(sheet.find(({ name }) => name === "'=1+1")).toMatchObject({ played: "4", forfeited: "0", ID: "'@2" });
  const matches = rowsOf(await tournament("export", "lab5", "--matches")).filter(({ counts }) => counts === "yes");
  expect(matches.filter(({ winner }) => winner === "Lovelace, Ada")).toHaveLength(4);
  const replayed = await tournament("replay", "lab5", `${gateway.url}/#/match/${matches[0].match}?shot=3`);
  expect(replayed.stdout).toBe("lab5 is running: 5 matches played, 1 owed.\n");
});

test("an instructor's slips are named with their mend, and cost nothing", async () => {
  const { gateway, tournament } = await instructor();
  const roster = fileOf("roster.csv", "Name,Mail\nAda,a@example.org\nBob,b@example.org\n");
  const [first] = rowsOf(await tournament("create", "lab5", "--roster", roster, "--details"));
  const slips = await Promise.all([
    tournament("create", "lab5", "--roster", roster),
    tournament("create", "lab6", "--roster", fileOf("old.csv", Buffer.from("Zoë\n", "latin1"))),
    tournament("create", "lab6", "--roster", fileOf("twice.txt", "Ada\nada\n")),
    tournament("start", "lab6"),
    tournament("add", "lab5", "Grace", "Hopper"),
    battleship(["tournament", "list", "--gateway", gateway.url], { cwd: scratch() }).done,
    battleship(["tournament", "list", "--gateway", gateway.url, "--admin-token", "wrong"]).done,
  ]);
  const causes = [
    /recode --all/,
    /not UTF-8/,
    /lines 1 and 2/,
    /the newest are lab5\n/,
    /too many arguments/,
    /--admin-token/,
    /admin token/,
  ];
  expect(slips).toEqual(causes.map((cause) => ({ code: 1, stdout: "", stderr: expect.stringMatching(cause) })));

  const longer = fileOf("later.csv", `${readFileSync(roster, "utf8")}Cy,c@example.org\n`);
  expect(rowsOf(await tournament("add", "lab5", "--roster", longer)).map(({ name }) => name)).toEqual(["Cy"]);
  const [again] = rowsOf(await tournament("recode", "lab5", "--all", "--details"));
  expect([again.Mail, first.Mail, again.code === first.code]).toEqual(["a@example.org", "a@example.org", false]);
  await tournament("withdraw", "lab5", "bob");
  expect((await tournament("status", "lab5")).stdout).toMatch(/Bob .* withdrawn\n.* Cy .* missing\n/);
});

test("the operator looks, acts and drains from the command line", async () => {
  const { gateway, admin, command } = await instructor();
  const { tcpPort } = JSON.parse((await admin("room", "set", "Lab 3", "--rows", 12, "--tcp-port", 0, "--json")).stdout);
  await gateway.player("evil\u001b[2J", { port: tcpPort });
  const keyless = await gateway.player("bob", { port: tcpPort });
  const listed = (await admin("seats")).stdout;
  expect(listed).toMatch(/evil\\u001b\[2J +Lab 3 +127.0.0.1 +tcp +playing/);
  const [{ id }] = JSON.parse((await admin("status", "--json")).stdout).matches;
  await admin("redact", id, "--player", 1);
  expect((await admin("status")).stdout).toMatch(/Lab 3 +12×10[\s\S]*Player 1 +bob/);
  expect((await admin("token")).stdout).toBe(readFileSync(join(gateway.data, "admin-token"), "utf8"));

  const draining = command("admin", "drain");
  await draining.says(/waiting for 1 match/);
  await admin("end", id, "--winner", 2);
  expect([(await draining.done).code, (await gateway.done).code]).toEqual([0, 0]);
  expect((await keyless.rest()).at(-2).text).toMatch(/bob wins/);
});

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
  const t = await tournamentOf(["ada"], { bots: ["random"], games: 1 });
  const killed = await t.enter("ada");
  await killed.paired;
  for (const cell of WATER.slice(0, 5)) await killed.fire(cell);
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
  const { stdout } = await battleship(["bot", "--entry", t.codes.ada, "--gateway", proxy]).done;
  expect(stdout).toMatch(/Trying again after this.*\nGame 1 of 1: (won|lost) after/);
});

test("drain does not take a gateway that is out of reach for one that has stopped", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"] });
  await t.player(t.codes.ada);
  const proxy = await proxyThatFails(t.httpPort, "GET /api/admin/status", 504);
  const drained = await battleship(["admin", "drain", "--gateway", proxy, "--admin-token", "admin"]).done;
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
  const { code, stderr } = await entrant(t, "bot", "ada", "--strategy", fileOf("own.mjs", "export default () => null"))
    .done;
  expect([code, stderr, (await t.entry("ada")).owed]).toEqual([1, expect.stringMatching(/3 forfeits in a row/), 7]);
});

test("join keeps one port through all that is owed", async () => {
  const t = await tournamentOf(["ada"], { bots: ["random"] });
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
