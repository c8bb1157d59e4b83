import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startReferee } from "../../../packages/check/test/referee.ts";
import { BLANK, folderOf, isRunning, pairFolder } from "../../../packages/programs/test/folder.ts";
import { boardOf, clientsFor, FLEET, rig, SHIPS, scratch, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { fireInTurn } from "./rival.ts";
import { BATTLESHIP, battleship, IS_WINDOWS, program } from "./run.ts";

const NODE = `"${process.execPath}"`;
const PLAYER = `${NODE} "${program("player.mjs")}" {name} {host} {port}`;
/** It knows where the rival's ships are, which keeps a match short. */
const SHARP = `const cells = ${JSON.stringify([WATER[0], ...SHIPS])}; export default ({ shots }) => cells[shots.length];`;
const sharp = () => ["--strategy", join(folderOf({ "sharp.mjs": SHARP }), "sharp.mjs")];
/** Any 18 of these cells in a row are likely to hit something. */
const SCATTER = Array.from({ length: 100 }, (_, shot) => ({
  row: Math.floor(((shot * 37) % 100) / 10),
  col: (shot * 37) % 10,
}));
const contentsOf = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);

async function rivalAt(venue) {
  void fireInTurn(await venue.player("rival"), SCATTER);
}

async function run(folder, ...flags) {
  const { code, stdout, stderr } = await inProcess(["run", folder, "--json", ...flags]).done;
  return { code, told: stdout + stderr, ...JSON.parse(stdout.trim().split("\n").at(-1) || "{}") };
}

test("a pair plays two games from its folder, in its own words, and leaves nothing behind", async () => {
  const gateway = await rig();
  const quirks = { words: ["splash", "bang", "glug #"], xIsRow: true };
  const { folder, logged } = pairFolder(quirks, {
    "own_board.txt": boardOf(FLEET).replace("C", "X"),
    "opponent_board.txt": BLANK,
  });
  const [before, TMPDIR] = [contentsOf(folder), scratch()];
  await rivalAt(gateway);
  const running = battleship(["run", "--gateway", gateway.url, "--games", 2, "--json", ...sharp()], {
    cwd: folder,
    env: { ...process.env, TMPDIR, TEMP: TMPDIR, TMP: TMPDIR },
  });
  await running.says(/first number as the row, and answers "splash".*Game 1 of 2: won after 18 shots/s);
  await rivalAt(gateway);
  const { code, stdout } = await running.done;
  const { games, ...verdicts } = JSON.parse(stdout.trim().split("\n").at(-1));
  expect([code, verdicts, games.map(({ result }) => result)]).toEqual([
    0,
    { server: "agrees", client: "understood" },
    ["won", "won"],
  ]);

  const endings = await Promise.all(games.map(({ match }) => gateway.ending(match)));
  const [first, second] = endings.map(({ winner, fleets }) => fleets[winner - 1]);
  expect(first).not.toEqual(second);
  const sinks = [4, 8, 11, 14, 16];
  expect(logged("result").slice(-18)).toEqual([
    "5 0 miss",
    ...SHIPS.map(({ row, col }, shot) => `${col} ${row} ${sinks.includes(shot) ? "sink" : "hit"}`),
  ]);
  expect([contentsOf(folder), readdirSync(TMPDIR), logged("server").filter(isRunning)]).toEqual([before, [], []]);
});

test("a server that dies and a client that tires cost no match on someone's CSE 132 server", async () => {
  const tcpPort = await startReferee();
  await rivalAt(clientsFor({ tcpPort }));
  const report = await run(pairFolder({ diesAt: 9, client: "tires" }).folder, "--tcp", tcpPort, ...sharp());
  expect(report).toMatchObject({
    code: 0,
    games: [{ match: null, result: "won" }],
    server: "failed",
    client: "failed",
  });
  expect(report.told).toMatch(/gave no result for the shot at \d \d/);
  expect(report.told).toMatch(/From now on the shots are fired without it/);
});

test("a client that cannot fire takes no seat", async () => {
  const gateway = await rig();
  const report = await run(pairFolder({ client: "crashes" }).folder, "--gateway", gateway.url, "--vs", "hunt");
  expect(report).toMatchObject({ code: 1, games: [], client: "failed", told: expect.stringMatching(/no such module/) });
  expect((await gateway.http.get("/api/matches")).body.matches).toEqual([]);
});

test("by hand, with no gateway running, it asks for each cell and shows what the client prints", async () => {
  const env = { ...process.env, BATTLESHIP_GATEWAY: `127.0.0.1:${await unusedPort()}` };
  const running = battleship(["run", pairFolder().folder, "--manual", "--games", 3], { env });
  running.child.stdin.end("5 7\n5 7\nsay hello\nquit\n");
  const { code, stdout } = await running.done;
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /No gateway is running.*\n {2}It was a (miss|hit)\.\n.*Not fired: that cell was already.*Game 1 of 3: lost/s,
    ),
  ]);
  expect(stdout).not.toContain("Game 2");
});

test("a CSE 132 client is built once, run once a match in the venue's room, and stopped if it stays", async () => {
  const gateway = await rig();
  const folder = folderOf({
    "battleship.json": JSON.stringify({
      build: "echo built > stamp",
      tcpClient: `${IS_WINDOWS ? "type" : "cat"} stamp && ${PLAYER} never-exits`,
    }),
  });
  const name = "Ada O'Neil $HOME";
  const report = await run(
    folder,
    "--gateway",
    gateway.url,
    "--room",
    "lab",
    "--vs",
    "random",
    "--name",
    name,
    "--games",
    2,
  );
  expect(report).toMatchObject({
    code: 0,
    server: null,
    client: "understood",
    told: expect.stringMatching(/does not exit/),
  });
  const { matches } = (await gateway.http.get("/api/matches?room=lab")).body;
  const results = matches.map(({ players, winner }) => (players[winner - 1].name === name ? "won" : "lost"));
  expect(report.games.map(({ result }) => result)).toEqual(results.toReversed());
  expect(matches.map(({ players, reason }) => [players[0].name, reason])).toEqual(Array(2).fill([name, "sunk"]));
});

test.each([
  ["stalls", /made no move within 4 s/],
  ["quits", /did not play its match to the end.*Its last output/s],
])("a CSE 132 client that %s has failed, and lost", async (fault, words) => {
  const { tcpPort } = await rig();
  expect(
    await run(folderOf({}), "--tcp", tcpPort, "--vs", "random", "--timeout", 4, "--tcpClient", `${PLAYER} ${fault}`),
  ).toMatchObject({
    games: [{ result: "lost" }],
    client: "failed",
    told: expect.stringMatching(words),
  });
});

test("a folder's own CSE 132 server is played on, or is said to have failed", async () => {
  const server = `${NODE} "${BATTLESHIP}" gateway --tcp-port {port} --http-port 0`;
  const report = await run(folderOf({}), "--tcp-server", server, "--tcp-client", PLAYER);
  expect(report).toMatchObject({
    code: 0,
    games: [{ result: expect.stringMatching(/won|lost/) }],
    server: "agrees",
    client: "understood",
  });
  const closes = `${NODE} -e "require('net').createServer((socket) => socket.end()).listen(process.argv[1])" {port}`;
  expect(await run(folderOf({}), "--tcp-server", closes)).toMatchObject({
    code: 1,
    games: [],
    server: "failed",
    client: null,
  });
});
