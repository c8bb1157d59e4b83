import { CLASSIC, landShot, makeBoard } from "@battleship/core";
import { findShot, makeResult, splitMessage } from "@battleship/http/wire";
import { describe, expect, test } from "vitest";
import { FLEET, rig, SHIPS, studentServer, unusedPort, useClocks, WATER } from "./rig.ts";

const ok = (body) => `HTTP/1.0 200 OK\r\n\r\n${body}`;
const status = (code) => `HTTP/1.0 ${code} No\r\n\r\nPRIVATE`;

function honest() {
  const board = makeBoard(CLASSIC);
  return (request) => ok(makeResult(landShot(board, FLEET, findShot(splitMessage(request)).value)));
}

async function against(answer, server = {}, settings = {}) {
  const gateway = await rig(settings);
  const student = await studentServer(answer);
  const shooter = await gateway.seat();
  const keeper = await gateway.seat({ name: "keeper", server: { port: student.port, ...server } });
  let turns = 0;
  const fire = async (cell) => {
    const reply = await shooter.fire(cell);
    await keeper.fire(WATER[turns++ % WATER.length]);
    return reply;
  };
  return { gateway, student, keeper, fire, ending: () => gateway.ending(keeper.match) };
}

test("a whole match, in which the gateway never sees the fleet", async () => {
  const { gateway, keeper, fire, ending, student } = await against(honest());
  const replies = [];
  for (const cell of [WATER[0], ...SHIPS]) replies.push((await fire(cell)).text);
  expect(replies.filter((text) => text !== "hit=1")).toEqual([
    "hit=0",
    ...[..."CBRSD"].map((ship) => `hit=1&sink=${ship}`),
  ]);
  expect(await ending()).toMatchObject({ winner: 1, reason: "sunk", fleets: [FLEET, null] });
  expect((await gateway.events(keeper.match)).slice(1, 3)).toMatchObject([
    { type: "aimed", ...WATER[0] },
    { type: "shot", result: "miss" },
  ]);
  expect(student.requests).toHaveLength(18);
});

test("shapes are tried in order on the first shot, and the one that works is kept", async () => {
  const answer = honest();
  const { fire, student } = await against((request) =>
    request.includes("json") ? answer(request) : request.includes("?") ? "" : status(400),
  );
  expect([(await fire(SHIPS[0])).text, (await fire(WATER[0])).text]).toEqual(["hit=1", "hit=0"]);
  expect(student.requests.map((request) => request.replace(/ HTTP.*\r\n\r\n/s, " "))).toEqual([
    "POST /?x=0&y=0 x=0&y=0",
    "POST / x=0&y=0",
    "POST x=0&y=0 x=0&y=0",
    'POST / {"x": "0", "y": "0"}',
    'POST / {"x": "5", "y": "0"}',
  ]);
});

test.each([
  ["an unreadable reply", () => ok("PRIVATE"), {}, 1, /neither hit nor miss. It should answer hit=0/],
  ["a 410 to the shape both", () => status(410), {}, 1, /^keeper's server .*fired twice.*--fire body/],
  ["a 410 to another shape", () => status(410), { fire: "body" }, 1, /played on. Start it with a fresh board and join/],
  [
    "the cell, echoed under the fields' names",
    () => ok("{'hit=': 0, 'sink=': 0}"),
    {},
    1,
    /could mean a hit or a miss/,
  ],
  ["no shape that works", () => status(501), {}, 7, /none of the request shapes/],
  ["a named shape that does not work", () => status(400), { fire: "get-path" }, 1, /answered 400/],
])("%s aborts on the first shot, and nobody sees the reply", async (_, answer, server, requests, detail) => {
  const { fire, ending, student, gateway, keeper } = await against(answer, server);
  const reply = await fire(SHIPS[0]);
  expect(await ending()).toMatchObject({ winner: null, reason: "aborted", detail: expect.stringMatching(detail) });
  expect([reply.status, student.requests.length]).toEqual([409, requests]);
  expect(JSON.stringify([reply.text, await ending(), await keeper.state(), gateway.logged])).not.toContain("PRIVATE");
});

test.each([
  ["", "silence"],
  [status(500), "an error"],
  [status(410), "a 410"],
  [ok("hit=1&miss=1"), "an ambiguous reply"],
])("later on, %j is a foul and the shot is never sent again", async (reply) => {
  const replies = [ok("hit=1"), reply];
  const { fire, ending, student } = await against(() => replies.shift());
  await fire(SHIPS[0]);
  await fire(SHIPS[1]);
  expect(await ending()).toMatchObject({
    winner: 1,
    reason: "foul",
    detail: expect.stringMatching(/^keeper's server/),
  });
  expect(student.requests).toHaveLength(2);
});

test("false sinks become hits, and a bare announcement of the win counts as the 17th", async () => {
  let hits = 0;
  const { fire, ending } = await against(() => ok(++hits < 17 ? "hit=1&sink=C" : "game over, you won"));
  const replies = [];
  for (const cell of SHIPS) replies.push((await fire(cell)).text);
  expect(replies.filter((text) => text !== "hit=1")).toEqual(["hit=1&sink=C"]);
  expect(await ending()).toMatchObject({ winner: 1, reason: "sunk" });
});

test("a reply with a length needs no close", async () => {
  const { fire } = await against(
    (_, socket) => socket.write("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhit=1") && null,
  );
  expect((await fire(SHIPS[0])).text).toBe("hit=1");
});

test("a reply may be 64 KiB, and no more", async () => {
  const sizes = [65_536, 65_537];
  const { fire, ending } = await against(() => ok("hit=0").padEnd(sizes.shift()));
  expect((await fire(WATER[0])).text).toBe("hit=0");
  await fire(WATER[1]);
  expect((await ending()).detail).toMatch(/longer than 64 KiB/);
});

test("a reply may take 10 s, and no more", async () => {
  const advance = useClocks();
  const waits = [9999, 10_000];
  const { fire, ending } = await against(
    (_, socket) => advance(waits.shift()).then(() => socket.end(ok("hit=0"))) && null,
  );
  expect((await fire(WATER[0])).text).toBe("hit=0");
  await fire(WATER[1]);
  expect((await ending()).detail).toMatch(/none came within 10 s. It may be stuck/);
});

describe("two seats that name one server", () => {
  test("the second is refused while the first plays, and taken once that match is over", async () => {
    const { gateway, student, keeper, fire } = await against(honest());
    const join = (server = {}) =>
      gateway.http
        .post("/api/seats")
        .auth("admin", { type: "bearer" })
        .send({ server: { port: student.port, ...server }, port: true });
    for (const host of [undefined, "LocalHost", "::1"]) await join({ host }).expect(409, /server-in-use/);
    expect([(await fire(SHIPS[0])).text, gateway.seats().length]).toEqual(["hit=1", 2]);
    await keeper.leave();
    await join().expect(201);
  });

  test("the first gives way if it is only waiting, so the two never meet", async () => {
    const [gateway, port] = [await rig(), await unusedPort()];
    const [first, second] = [await gateway.seat({ server: { port } }), await gateway.seat({ server: { port } })];
    await gateway.http.get(`${first.path}state`).expect(404, /same server/);
    expect((await second.state()).phase).toBe("waiting");
  });
});

test("a server may start late, and its owner is told meanwhile", async () => {
  const [gateway, port] = [await rig(), await unusedPort()];
  const shooter = await gateway.seat();
  const keeper = await gateway.seat({ server: { port } });
  const shot = shooter.fire(SHIPS[0]);
  await expect.poll(async () => (await keeper.state()).trouble).toMatch(/nothing is listening/);
  await studentServer(honest(), port);
  expect((await shot).text).toBe("hit=1");
  expect((await keeper.state()).trouble).toBeNull();
});

test("a server that never starts loses on its own clock", async () => {
  const gateway = await rig({ limits: { turnMs: 300 } });
  const shot = (await gateway.seat()).fire(SHIPS[0]);
  const keeper = await gateway.seat({ server: { port: await unusedPort() } });
  expect((await shot).status).toBe(409);
  expect(await gateway.ending(keeper.match)).toMatchObject({ winner: 1, reason: "timeout" });
});

// No opponent ever joins here, so nothing is called even if a guard fails.
describe("whom the gateway will call", () => {
  test.each([
    ["port 1024", {}, { port: 1024 }, {}, 201],
    ["port 1023", {}, { port: 1023 }, {}, 400],
    ["a seat port's range", { seatPorts: { from: 6000, to: 6010 } }, { port: 6010 }, {}, 403],
    ["a named host", {}, { port: 5000, host: "127.0.0.2" }, {}, 403],
    ["a named host, for the admin", {}, { port: 5000, host: "127.0.0.2" }, { Authorization: "Bearer admin" }, 201],
    ["loopback under a public URL", { publicUrl: new URL("https://games.example/") }, { port: 5000 }, {}, 403],
    ["anyone behind an untrusted proxy", {}, { port: 5000 }, { "X-Forwarded-For": "127.0.0.2" }, 403],
    ["loopback under a foreign Host", {}, { port: 5000 }, { Host: "rebound.example" }, 403],
  ])("%s", async (_, settings, server, headers, expected) => {
    const { http } = await rig(settings);
    expect((await http.post("/api/seats").set(headers).send({ server })).status).toBe(expected);
  });

  test("not its own ports", async () => {
    const { http, tcpPort, httpPort, seat } = await rig();
    for (const port of [tcpPort, httpPort, (await seat({ port: true, room: "apart" })).port]) {
      await http
        .post("/api/seats")
        .send({ server: { port } })
        .expect(403, /gateway's own/);
    }
  });
});
