import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLASSIC } from "@battleship/core";
import { makeServerMessages } from "@battleship/tcp/wire";
import { describe, expect, test } from "vitest";
import { startReferee } from "../../../packages/check/test/referee.ts";
import { folderOf } from "../../../packages/programs/test/folder.ts";
import {
  boardOf,
  clientsFor,
  FLEET,
  raw,
  rig,
  SHIPS,
  scratch,
  studentServer,
  until,
  unusedPort,
  WATER,
} from "../../gateway/test/rig.ts";
import { inProcess } from "./in-process.ts";
import { fireInTurn } from "./rival.ts";

const request = ({ row, col }) => `POST /?x=${col}&y=${row} HTTP/1.1\r\n\r\n`;
const statusAndBody = (reply) => `${reply.slice(9, 12)} ${reply.split("\r\n\r\n")[1].trim()}`;
const ownBoard = () => ["--board", join(folderOf({ "own_board.txt": boardOf(FLEET) }), "own_board.txt")];

async function joined(...flags) {
  const running = inProcess(["join", ...flags]);
  const [, port] = await running.says(/host 127.0.0.1, port (\d+)/);
  return { ...running, port, fire: async (cell) => statusAndBody(await raw(port, request(cell))) };
}

describe.each([
  ["a gateway", async () => rig().then((gateway) => ({ ...gateway, flags: ["--gateway", gateway.url] }))],
  [
    "someone's CSE 132 server",
    async () => {
      const tcpPort = await startReferee({ turnAfterWin: true });
      return { ...clientsFor({ tcpPort }), flags: ["--tcp", tcpPort] };
    },
  ],
])("on %s", (_, start) => {
  test("the port takes a whole match, answers bad shots itself, and tells one shot of the end", async () => {
    const venue = await start();
    const rival = await venue.player("rival");
    const student = await joined(...venue.flags, "--reply-miss", "{x},{y} no");
    void fireInTurn(rival, WATER);
    expect(statusAndBody(await raw(student.port, "POST \nContent-Length: 7\n\nx=5&y=0"))).toBe("200 5,0 no");
    expect(await raw(student.port, request(WATER[0]))).toMatch(/^HTTP\/1.1 410.*Result: hit=0/s);
    expect(await student.fire({ row: 10, col: 0 })).toMatch(/^404/);
    expect(await student.fire({ row: "z", col: 0 })).toMatch(/^400/);
    const replies = [];
    for (const cell of SHIPS) replies.push(await student.fire(cell));
    expect(replies.filter((reply) => reply !== "200 hit=1")).toEqual(
      [..."CBRSD"].map((ship) => `200 hit=1&sink=${ship}`),
    );
    expect(await raw(student.port, "GET /opponent_board.txt HTTP/1.1\r\n\r\n")).toMatch(/\r\nXXXXXO____\nXXXX______\n/);
    expect(await student.fire(WATER[1])).toMatch(/^409 the match is over.* has no ship left/);
    await student.says(/You win!/);
  });

  test("a shot waits for its turn, and is dropped if its client hangs up first", async () => {
    const venue = await start();
    const rival = await venue.player("rival");
    const student = await joined(...venue.flags);
    await student.says(/Waiting for (rival|player 1) to fire/);
    const sockets = [WATER[0], WATER[1]].map((cell) => {
      const socket = connect({ port: student.port, host: "127.0.0.1", allowHalfOpen: true });
      socket.write(request(cell));
      return { socket, reply: text(socket) };
    });
    // Whichever came second is refused, which shows that the other is being held.
    expect(await Promise.race(sockets.map(({ reply }) => reply))).toMatch(/already waiting/);
    for (const { socket } of sockets) socket.end();
    expect((await Promise.all(sockets.map(({ reply }) => reply))).join()).toMatch(/hung up before its turn/);
    await venue.until?.((seats) => seats.every((seat) => !seat.isHolding));
    rival.move(WATER[0]);
    await student.says(/Your turn/);
    // A client may close its sending half as soon as it has sent.
    expect(
      await text(connect({ port: student.port, host: "127.0.0.1", allowHalfOpen: true }).end(request(SHIPS[0]))),
    ).toMatch(/^HTTP\/1.1 200 hit=1/);
    expect((await rival.until(({ tag, player }) => tag === "PlayerFires" && player === 2)).at(-1)).toMatchObject(
      SHIPS[0],
    );
  });
});

test("one port lasts through two games, and the client keeps them apart", async () => {
  const gateway = await rig();
  const first = await gateway.player("first");
  const student = await joined("--gateway", gateway.url, "--games", 2, "--listen", await unusedPort());
  const record = join(scratch(), "opponent_board.txt");
  const client = ({ row, col }) =>
    inProcess(["client", "localhost", student.port, col, row, "--opponent-board", record]).done;
  first.move(WATER[0]);
  await client(SHIPS[0]);
  first.socket.destroy();
  await student.says(/Game 1 of 2: won/);
  expect(await student.fire(SHIPS[1])).toMatch(/^409 .*first disconnected/);

  const second = await gateway.player("second");
  void fireInTurn(second, WATER);
  expect(await client(WATER[0])).toMatchObject({ code: 0, stdout: "miss\n" });
  expect(readFileSync(record, "utf8")).toMatch(/^_____O____\n(_{10}\n){9}#/);
  second.socket.destroy();
  await student.says(/Game 2 of 2: won.*2 won, 0 lost/s);
  expect(await student.fire(SHIPS[1])).toMatch(/^409 .*second disconnected/);
});

describe("with --board and --server", () => {
  const reply = (body) => `HTTP/1.0 200 OK\r\n\r\n${body}`;
  const cellIn = (sent) => /x=(?<col>\d)&y=(?<row>\d)/.exec(sent).groups;
  const readsXAsRow = (sent) => {
    const { row, col } = cellIn(sent);
    return reply(boardOf(FLEET).split("\n")[col][row] === "_" ? "hit=0" : "hit=1");
  };

  async function loseWith(answer, ...flags) {
    const [gateway, server] = [await rig(), await studentServer(answer)];
    const rival = await gateway.player("rival");
    const student = await joined("--gateway", gateway.url, ...ownBoard(), "--server", server.port, ...flags);
    void fireInTurn(rival, [{ row: 4, col: 2 }, { row: 2, col: 3 }, ...SHIPS]);
    for (const cell of WATER) if ((await student.fire(cell)).startsWith("409")) break;
    await student.says(/You lose.*has no ship left/);
    return { ...student, requests: server.requests };
  }

  test("a server that calls every shot a miss saves nobody", async () => {
    const student = await loseWith(() => reply("hit=0"));
    await student.says(/said "miss" to the shot at 0 0, where the truth is "hit".*2 right, 17 wrong/s);
    expect([student.requests.length, student.output.stdout.includes("--swap")]).toEqual([19, false]);
  });

  test("a server that reads x as the row is told of --swap, and is right with it", async () => {
    const [plain, swapped] = await Promise.all([loseWith(readsXAsRow), loseWith(readsXAsRow, "--swap")]);
    await plain.says(/join with --swap/);
    await swapped.says(/hits and misses: 19 right\. Apart from that, it was wrong about a sink 4 times/);
  });

  test("a restart of the gateway aborts nothing, and a late server gets its copies in order", async () => {
    const [gateway, port] = [await rig(), await unusedPort()];
    const rival = await gateway.seat();
    const first = rival.fire(SHIPS[0]);
    const student = await joined("--gateway", gateway.url, ...ownBoard(), "--server", port);
    await Promise.all([first, student.says(/Cannot reach your server/)]);
    await gateway.stop();
    await student.says(/Trying again/);
    const held = student.fire(WATER[0]);
    await gateway.restart();
    expect(await held).toBe("200 hit=0");
    await rival.fire(SHIPS[1]);
    const { requests, server } = await studentServer(() => reply("hit=1"), port);
    await until(() => requests.length >= 2);
    expect(requests.map((sent) => cellIn(sent).col)).toEqual(["0", "1"]);
    await once(server.close(), "close");
  });
});

test("the classic ships may be dealt in any order", async () => {
  const tcpPort = await startReferee({ rules: { rows: 10, cols: 10, ships: [2, 3, 5, 3, 4] } });
  const rival = await clientsFor({ tcpPort }).player("rival");
  const student = await joined("--tcp", tcpPort, ...ownBoard());
  await fireInTurn(rival, [{ row: 0, col: 4 }]);
  await student.says(/fires at 4 0: hit/);
});

test("a close with no win ends the game with the server's last words", async () => {
  const script = makeServerMessages([
    { tag: "welcome", server: "lab", role: 2 },
    { tag: "config", rules: CLASSIC },
    { tag: "ok" },
    { tag: "PlayerTurn", player: 1 },
    { tag: "broadcast", from: "lab", text: "time is up" },
  ]);
  const student = await joined("--tcp", (await studentServer(() => script)).port);
  expect(await student.fire(WATER[0])).toBe(
    "409 the match is over. The server closed before a win. Its last words: <lab> time is up",
  );
  expect(await student.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/closed before a win/) });
});

test("what cannot work is refused with what to use", async () => {
  const large = await startReferee({ rules: { rows: 15, cols: 15, ships: [4, 1] } });
  const busy = await studentServer(() => "");
  for (const [flags, code, cause] of [
    [["--tcp", large], 1, /deals a 15×15 board with ships of 4, 1/],
    [[...ownBoard(), "--games", 2], 1, /battleship run/],
    [["--tcp", large, "--server", 5000], 1, /needs --board/],
    [["--swap"], 1, /needs --board and --server/],
    [["--json", "--listen", 6000], 1, /cannot be used with/],
    [["--reply-hit", "a\r\nb"], 1, /printable ASCII/],
    [["--listen", busy.port], 2, /another program is using that port/],
  ])
    expect(await inProcess(["join", ...flags]).done).toMatchObject({
      code,
      stderr: expect.stringMatching(cause),
    });
});
