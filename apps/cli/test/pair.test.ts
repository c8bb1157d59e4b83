import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import supertest from "supertest";
import { expect, test } from "vitest";
import { boardOf, FLEET, rig, SHIPS, scratch, studentServer, unusedPort, WATER } from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { battleship } from "./run.ts";

const RECORD = ["--opponent-board", "opponent_board.txt"];

/** One person's folder, with their server in it. */
function home(board = boardOf(FLEET)) {
  const cwd = scratch();
  writeFileSync(join(cwd, "own_board.txt"), board);
  const person = {
    cwd,
    read: (file) => readFileSync(join(cwd, file), "utf8"),
    start: (...args) => battleship(args, { cwd }),
    run: (...args) => inProcess(args.map((arg) => (/\.txt$/.test(arg) ? join(cwd, arg) : arg))),
    fire: (port, { row, col }, host = "127.0.0.1") => person.run("client", host, port, col, row, ...RECORD).done,
    /** With `start`, the server is a process that can be killed. */
    async serve(how = "run", ...flags) {
      person.server = person[how]("server", 0, "own_board.txt", ...(how === "run" ? RECORD : []), ...flags);
      person.port = (await person.server.says(/port (\d+)/))[1];
      person.http = supertest(`http://127.0.0.1:${person.port}`);
      return person;
    },
  };
  return person;
}

test("two people play a whole game, and killing either server loses nothing", async () => {
  const [ada, bob] = await Promise.all([home().serve("start"), home().serve("start")]);
  const said = [];
  for (const [index, cell] of SHIPS.entries()) {
    said.push((await ada.fire(bob.port, cell)).stdout);
    if (index < 16) expect(await bob.fire(ada.port, WATER[index])).toMatchObject({ code: 0, stdout: "miss\n" });
    const victims = index % 5 === 2 ? [ada, bob] : [];
    await Promise.all(victims.map((victim) => victim.server.stop().then(() => victim.serve("start"))));
  }
  expect(said.slice(3, 6)).toEqual(["hit\n", "hit, and sunk the Carrier\n", "hit\n"]);
  expect(said.at(-1)).toMatch(/You win/);
  expect(bob.read("own_board.txt").slice(0, 110)).toBe(boardOf(FLEET).replaceAll(/[A-Z]/g, "X"));
  expect(ada.read("opponent_board.txt").slice(0, 110)).toBe(bob.read("own_board.txt").slice(0, 110));
  await ada.http.get("/opponent_board.html").expect(200, /You win/);
  await bob.http.get("/own_board.html").expect(200, /You lose/);
  expect((await bob.run("board", "own_board.txt").done).stdout).toBe(boardOf(FLEET));

  await bob.server.stop();
  await bob.serve("run", "--new");
  expect([bob.read("own_board.txt"), bob.read("opponent_board.txt")]).toEqual([boardOf(FLEET), boardOf([])]);
});

test("a shot whose reply was lost is recorded from the 410", async () => {
  const [ada, bob] = [home(), await home().serve()];
  await bob.http.post("/?x=1&y=4").expect(200, "hit=1");
  await bob.http.post("/?x=0&y=4").expect(200, "hit=1&sink=D");
  await bob.server.stop();
  await bob.serve();
  expect(await ada.start("client", "127.0.0.1", bob.port, 0, 4).done).toMatchObject({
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
  await bob.serve("run", "--new");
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

test("a server's own header named Game does not begin a new game", async () => {
  const ada = home();
  const states = ["in progress", "close"];
  const { port } = await studentServer(() => `HTTP/1.0 200 OK\r\nGame: ${states.shift()}\r\n\r\nhit=1`);
  for (const cell of SHIPS.slice(0, 2))
    expect(await ada.fire(port, cell)).toEqual({ code: 0, stdout: "hit\n", stderr: "" });
  expect(ada.read("opponent_board.txt")).toMatch(/^XX_{8}\n/);
});

test("the client takes an IPv6 address in brackets", async ({ skip }) => {
  skip(
    !Object.values(networkInterfaces())
      .flat()
      .some(({ address }) => address === "::1"),
    "this machine has no IPv6",
  );
  const { port } = await home().serve();
  expect(await home().fire(port, SHIPS[0], "[::1]")).toMatchObject({ code: 0, stdout: "hit\n" });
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
  const { port } = await studentServer(() => reply);
  const { code, stdout, stderr } = await home().start("client", "127.0.0.1", port, 2, -1).done;
  expect([code, stdout + stderr]).toEqual([status, expect.stringMatching(words)]);
});

test("the client says when nobody is there", async () => {
  expect(await home().fire(await unusedPort(), WATER[0])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/nothing is listening.*not fired/),
  });
});

test("a wrong fleet is refused by every command with its line, and the file stays untouched", async () => {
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
  const gateway = await rig();
  const student = home();
  const port = await unusedPort();
  const rival = await gateway.player("ri\u001bval");
  const joined = student.start("join", "--gateway", gateway.url, "--name", "ada", "--server", port);
  const [, seatPort] = await joined.says(/port (\d+)/);
  rival.move(SHIPS[0]);
  await joined.says(/Cannot reach your server/);
  student.run("server", port, "own_board.txt", ...RECORD);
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
  const gateway = await rig();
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
