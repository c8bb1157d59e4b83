import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { boardOf, FLEET, SHIPS, scratch, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { battleship, gatewayProcess, need, program, start } from "./run.ts";

const python = (...args) => start(need("Python 3", "python3"), args);
const fire = (port, cells) =>
  python(program("client.py"), "127.0.0.1", port, ...cells.flatMap(({ row, col }) => [col, row])).done;

function boardFile() {
  const path = join(scratch(), "own_board.txt");
  writeFileSync(path, boardOf(FLEET));
  return path;
}

async function javaPlayer({ tcpPort }) {
  need("a JDK, version 11 or later", "javac");
  const player = start("java", [program("Player.java"), "127.0.0.1", tcpPort]);
  await player.says(/placed as player 1/);
  return player;
}

async function joinWithOwnServer(gateway) {
  const [, serverPort] = await python(program("server.py"), 0, boardFile()).says(/port (\d+)/);
  return JSON.parse(
    (await battleship(["join", "--gateway", gateway.url, "--server", serverPort, "--json"]).done).stdout,
  );
}

test("a Java client plays a Python client that walks up to the main port", async () => {
  const gateway = await gatewayProcess();
  const java = await javaPlayer(gateway);
  const { stdout } = await fire(gateway.httpPort, [{ row: 0, col: 10 }, SHIPS[0], ...SHIPS, WATER[0]]);
  expect(stdout).toMatch(
    /^404 .*\n200 hit=1\n410 .*\n(200 hit=1(&sink=[CBRS])?\n){15}200 hit=1&sink=D\n409 .*HTTP player wins/,
  );
  const { code, stdout: told } = await java.done;
  expect(code).toBe(0);
  expect(told).toMatch(/java greets.*\n1 0 10 miss notsunk\n.*\n2 4 1 hit sunk\n$/s);
  expect((await (await gateway.http.get("/state")).body).chat).toEqual([{ from: "java", text: "café \0 🚢" }]);
});

test("a Java client plays a Python server and client, whose fleet the gateway never sees", async () => {
  const gateway = await gatewayProcess();
  const java = await javaPlayer(gateway);
  const { port, match } = await joinWithOwnServer(gateway);
  expect((await fire(port, WATER.slice(0, 46))).stdout).toMatch(/^(200 hit=0\n){45}409 .*java wins/);
  expect((await java.done).stdout.match(/^1 .* hit sunk$/gm)).toEqual(
    ["0 4", "1 3", "2 2", "3 2", "4 1"].map((cell) => `1 ${cell} hit sunk`),
  );
  expect(await gateway.ending(match)).toMatchObject({ winner: 1, reason: "sunk", fleets: [FLEET, null] });
});

test("two remote boards play each other", async () => {
  const gateway = await gatewayProcess();
  const [first, second] = [await joinWithOwnServer(gateway), await joinWithOwnServer(gateway)];
  const [lost, won] = await Promise.all([fire(first.port, [WATER[0], ...SHIPS]), fire(second.port, SHIPS)]);
  expect(won.stdout.match(/sink=./g).join()).toBe("sink=C,sink=B,sink=R,sink=S,sink=D");
  expect(lost.stdout).toMatch(/\n409 the match is over.*\n$/);
  expect(await gateway.ending(second.match)).toMatchObject({ winner: 2, reason: "sunk", fleets: [null, null] });
});

test("check passes the Java client, and tells the Python server's author how to play all the same", async () => {
  const check = async (kind, run, ...flags) =>
    battleship(["check", kind, await unusedPort(), "--run", run, ...flags], { cwd: scratch() }).done;
  expect(await check("tcp-client", `java "${program("Player.java")}" {host} {port}`)).toMatchObject({ code: 0 });
  const { code, stdout } = await check(
    "http-server",
    `python3 "${program("server.py")}" {port} {board}`,
    "--board",
    boardFile(),
  );
  expect([code, stdout.match(/^FAIL +\S+/gm)]).toEqual([
    1,
    ["reachable", "reply-format", "own-file", "own-page", "opponent-page"].map((name) => `FAIL  ${name}`),
  ]);
  expect(stdout).toMatch(/play all the same: see battleship run/);
});
