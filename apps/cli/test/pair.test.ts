import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import supertest from "supertest";
import { expect, test } from "vitest";
import { boardOf, FLEET, SHIPS, scratch, studentServer, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { battleship, gatewayProcess } from "./run.ts";

/** One person's folder, with their server in it. */
function home(board = boardOf(FLEET)) {
  const cwd = scratch();
  writeFileSync(join(cwd, "own_board.txt"), board);
  const person = {
    cwd,
    read: (file) => readFileSync(join(cwd, file), "utf8"),
    run: (...args) => battleship(args, { cwd }),
    fire: (port, { row, col }, ...flags) => person.run("client", "127.0.0.1", port, col, row, ...flags).done,
    async serve(...flags) {
      person.server = person.run("server", 0, "own_board.txt", ...flags);
      person.port = (await person.server.says(/port (\d+)/))[1];
      person.http = supertest(`http://127.0.0.1:${person.port}`);
      return person;
    },
  };
  return person;
}

test("two people play a whole game, and killing either server loses nothing", async () => {
  const [ada, bob] = [await home().serve(), await home().serve()];
  const said = [];
  for (const [index, cell] of SHIPS.entries()) {
    said.push((await ada.fire(bob.port, cell)).stdout);
    if (index < 16) expect(await bob.fire(ada.port, WATER[index])).toMatchObject({ code: 0, stdout: "miss\n" });
    for (const victim of index % 5 === 2 ? [ada, bob] : []) await victim.server.stop().then(() => victim.serve());
  }
  expect(said.slice(3, 6)).toEqual(["hit\n", "hit, and sunk the Carrier\n", "hit\n"]);
  expect(said.at(-1)).toMatch(/You win/);
  expect(bob.read("own_board.txt").slice(0, 110)).toBe(boardOf(FLEET).replaceAll(/[A-Z]/g, "X"));
  expect(ada.read("opponent_board.txt").slice(0, 110)).toBe(bob.read("own_board.txt").slice(0, 110));
  await ada.http.get("/opponent_board.html").expect(200, /You win/);
  await bob.http.get("/own_board.html").expect(200, /You lose/);
  expect((await bob.run("board", "own_board.txt").done).stdout).toBe(boardOf(FLEET));

  await bob.server.stop();
  await bob.serve("--new");
  expect([bob.read("own_board.txt"), bob.read("opponent_board.txt")]).toEqual([boardOf(FLEET), boardOf([])]);
});

test("a shot whose reply was lost is recorded from the 410", async () => {
  const [ada, bob] = [home(), await home().serve()];
  await bob.http.post("/?x=1&y=4").expect(200, "hit=1");
  await bob.http.post("/?x=0&y=4").expect(200, "hit=1&sink=D");
  await bob.server.stop();
  await bob.serve();
  expect(await ada.fire(bob.port, { row: 4, col: 0 })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/410.*sunk the Destroyer/),
  });
  expect(ada.read("opponent_board.txt")).toMatch(/# Sunk D at 0,4/);
});

test("a shot that lands where the file has a mark begins a new game, and the last one is kept", async () => {
  const [ada, bob] = [home(), await home().serve()];
  for (const cell of [SHIPS[0], WATER[0]]) await ada.fire(bob.port, cell);
  const before = ada.read("opponent_board.txt");
  await bob.server.stop();
  await bob.serve("--new");
  expect(await ada.fire(bob.port, SHIPS[0])).toMatchObject({
    code: 0,
    stdout: "hit\n",
    stderr: expect.stringMatching(/new game/),
  });
  expect([ada.read("opponent_board.txt"), ada.read("opponent_board.txt.old")]).toEqual([
    before.replace("O", "_"),
    before,
  ]);
});

test("the client takes an IPv6 address in brackets", async ({ skip }) => {
  skip(
    !Object.values(networkInterfaces())
      .flat()
      .some(({ address }) => address === "::1"),
    "this machine has no IPv6",
  );
  const { port } = await home().serve();
  expect(await home().run("client", "[::1]", port, 0, 0).done).toMatchObject({ code: 0, stdout: "hit\n" });
});

test("the server shows its fleet only to this machine, and takes no shot from another site's page", async () => {
  const { http } = await home().serve();
  await http.get("/own_board.html").set("Host", "rebound.example").expect(403);
  await http.get("/own_board.txt").set("X-Forwarded-For", "192.0.2.1").expect(403);
  await http.post("/?x=1&y=1").set("Origin", "https://other.example").expect(403);
  await http.get("/own_board.txt").expect(200, boardOf(FLEET));
});

test.each([
  ["a result in the reason phrase", "HTTP/1.0 200 Hit=1\\&sunk=B\n\n", 0, /sunk the Battleship/],
  ["a refusal", "HTTP/1.0 404 Not Found\r\n\r\n<html>", 1, /404: that cell is outside/],
  ["a refusal with control codes", "HTTP/1.0 400 No\r\n\r\n\u001b[2Jno", 1, /400: \\u001b\[2Jno/],
  ["an ambiguous reply", "HTTP/1.0 200 OK\r\n\r\nhit=1&miss=1", 2, /both hit and miss/],
  ["silence", "", 2, /may or may not have landed/],
])("the client puts %s into words and an exit status", async (_, reply, status, words) => {
  const { code, stdout, stderr } = await home().fire((await studentServer(() => reply)).port, { row: -1, col: 2 });
  expect([code, stdout + stderr]).toEqual([status, expect.stringMatching(words)]);
});

test("the client says when nobody is there", async () => {
  expect(await home().fire(await unusedPort(), WATER[0])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/nothing is listening.*not fired/),
  });
});

test("a wrong fleet is refused at every door with its line, and the file stays untouched", async () => {
  const wrong = boardOf(FLEET).replace("SSS", "SS_");
  const ada = home(wrong);
  for (const args of [
    ["board", "own_board.txt"],
    ["server", 0, "own_board.txt", "--new"],
    ["join", "--board", "own_board.txt"],
  ]) {
    expect(await ada.run(...args).done).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/own_board.txt: line 4: the Submarine/),
    });
  }
  expect(ada.read("own_board.txt")).toBe(wrong);
});

test("a random board is one that the reader takes, also as PowerShell saves it", async () => {
  const { stdout } = await home().run("board").done;
  expect((await home(Buffer.from(`\ufeff${stdout}`, "utf16le")).run("board", "own_board.txt").done).stdout).toBe(
    stdout,
  );
});

test("join tells a student the story of the match, relays chat, and resigns at Ctrl-C", async () => {
  const gateway = await gatewayProcess();
  const student = home();
  const port = await unusedPort();
  const rival = await gateway.player("ri\u001bval");
  const joined = student.run("join", "--gateway", gateway.url, "--name", "ada", "--server", port);
  const [, seatPort] = await joined.says(/port (\d+)/);
  rival.move(SHIPS[0]);
  await joined.says(/Cannot reach your server/);
  student.run("server", port, "own_board.txt");
  await joined.says(/ri\\u001bval fires at 0 0: hit\nYour turn/);
  expect((await student.fire(seatPort, WATER[0])).stdout).toBe("miss\n");
  joined.child.stdin.write("ouch\n");
  await rival.until(({ text }) => text === "ouch");
  rival.say("sorry");
  await joined.says(/You fire at 5 0: miss.*val> sorry/s);
  expect((await joined.stop("SIGINT")).code).toBe(0);
  expect((await rival.rest()).at(-2).text).toMatch(/ada resigned/);
});

test("join --json prints the seat and leaves it open", async () => {
  const gateway = await gatewayProcess();
  const { stdout } = await home().run(
    "join",
    "--gateway",
    gateway.url,
    "--vs",
    "hunt",
    "--board",
    "own_board.txt",
    "--reply-miss",
    "-",
    "--reply-hit",
    "-",
    "--json",
  ).done;
  const { url, port } = JSON.parse(stdout);
  await supertest(`http://127.0.0.1:${port}`).post("/?x=1&y=1").expect(200, "-");
  expect((await (await fetch(`${url}state`)).json()).fleet).toEqual(FLEET);
});
