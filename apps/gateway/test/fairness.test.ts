// What one client can take from the others. How long a bystander waits is measured by `npm run bench -- bystander`.
import { once } from "node:events";
import { connect } from "node:net";
import { makeClientMessage } from "@battleship/tcp/wire";
import { describe, expect, onTestFinished, test } from "vitest";
import { notice, raw, rig, turn, unusedPort, useClocks, WATER } from "./rig.ts";

/** The most refusals that the gateway made in any one turn of the event loop. */
async function mostRefusalsInATurn({ control }, total, cause) {
  let [most, inThisTurn, seen] = [0, 0, 0];
  const done = new Promise((resolve) =>
    control.refusals.subscribe(() => {
      if (inThisTurn++ === 0) {
        setImmediate(() => {
          inThisTurn = 0;
        });
      }
      most = Math.max(most, inThisTurn);
      if (++seen === total) resolve();
    }),
  );
  await Promise.all([cause(), done]);
  return most;
}

async function chattySeat(gateway, lines = 20) {
  const seat = await gateway.seat({ vs: "random" });
  for (let line = 0; line < lines; line++) await seat.say("\x01".repeat(2600)).expect(204);
  return seat;
}

describe("time: a flood is spread over many turns of the event loop", () => {
  test("pipelined requests to a finished seat", async () => {
    const advance = useClocks();
    const before = await rig();
    const seat = await chattySeat(before);
    await seat.leave();
    await advance(5000);
    const gateway = await before.restart();
    const shot = (version) => `POST ${seat.path}?x=1&y=1 HTTP/${version}\r\n\r\n`;
    const flood = () => raw(gateway.httpPort, shot("1.1").repeat(299) + shot("1.0"));
    expect(await mostRefusalsInATurn(gateway, 300, flood)).toBeLessThan(100);
  });

  test("TCP moves in a loop", async () => {
    const gateway = await rig();
    const ada = await gateway.player("ada");
    const moves = Buffer.concat(Array(400_000).fill(makeClientMessage({ tag: "move", row: 0, col: 0 })));
    expect(await mostRefusalsInATurn(gateway, 399_999, () => ada.send(moves))).toBeLessThan(50_000);
  });

  test("late spectators of many matches", async () => {
    const gateway = await rig();
    for (let match = 0; match < 100; match++) await gateway.seat({ vs: "random" });
    const { events } = gateway.journal;
    const readsByTurn = [0];
    gateway.journal.events = (...query) => {
      if (readsByTurn[0]++ === 0) setImmediate(() => readsByTurn.unshift(0));
      // As if each read took a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      return events.apply(gateway.journal, query);
    };
    const spectators = await Promise.all([gateway.feed(), gateway.feed(), gateway.feed()]);
    for (const { until } of spectators) await until((_, index) => index === 99);
    expect(Math.max(...readsByTurn)).toBeLessThan(40);
  });
});

describe("memory: what is left unread is bounded", () => {
  const MIB = 1024 * 1024;

  /** Asks for a large answer again and again, until the system's own buffers are full, and never reads. */
  function stall(gateway, path, address) {
    const socket = connect(gateway.httpPort, "127.0.0.1").on("error", () => {});
    onTestFinished(() => socket.destroy());
    socket.write(`GET ${path} HTTP/1.1\r\nX-Forwarded-For: ${address}\r\n\r\n`.repeat(100));
  }

  test.each([
    ["by address", { unsentBytesAnAddress: MIB }, () => "192.0.2.1"],
    ["in all", { unsentBytesInAll: MIB }, (index) => `192.0.2.${index}`],
  ])("%s, by cutting off readers that are owed most", async (_, limits, addressOf) => {
    const gateway = await rig({ limits, trustedProxies: ["loopback"] });
    const seat = await chattySeat(gateway);
    for (let index = 1; index <= 8; index++) stall(gateway, `${seat.path}state`, addressOf(index));
    const cutOff = () => gateway.metric('battleship_refusals_total{protocol="http",code="slow-reader"}');
    await expect.poll(cutOff, { timeout: 30_000 }).toBe(5);
    expect(await gateway.metric("battleship_unsent_bytes")).toBeLessThanOrEqual(MIB);
    expect((await seat.state()).chat).toHaveLength(20);
  });

  test("a match's events wait a page at a time", async () => {
    const gateway = await rig();
    const { match } = await chattySeat(gateway);
    stall(gateway, `/api/matches/${match}/events`, "127.0.0.1");
    await expect.poll(() => gateway.metric("battleship_unsent_bytes"), { timeout: 30_000 }).toBeGreaterThan(0);
    expect(await gateway.metric("battleship_unsent_bytes")).toBeLessThan(160 * 1024);
  });

  test("pipelined requests, by address", async () => {
    const gateway = await rig();
    const closed = [];
    for (let connection = 0; connection < 11; connection++) {
      const { path } = await gateway.seat({ room: `${connection}` });
      const socket = connect(gateway.httpPort, "127.0.0.1")
        .on("error", () => {})
        .resume();
      onTestFinished(() => socket.destroy());
      socket.write(`GET ${path}state?wait=60 HTTP/1.1\r\n\r\n${"GET / HTTP/1.1\r\n\r\n".repeat(1000)}`);
      closed.push(new Promise((resolve) => socket.on("close", () => resolve(connection))));
    }
    expect(await Promise.race(closed)).toBe(10);
  });
});

test("a waiting player who reads slowly misses some of a flood of chat, and keeps its seat", async () => {
  const gateway = await rig({ limits: { chatBytes: 2 ** 30, chatBurst: 1e6 } });
  const slow = await gateway.player("slow");
  slow.socket.pause();
  const loud = await gateway.hello("loud", { role: "observer" });
  for (let line = 0; line < 300; line++) await Promise.all([loud.say("x".repeat(60_000)), loud.next()]);
  await gateway.seat();
  slow.socket.resume();
  expect((await slow.until(({ tag }) => tag === "PlayerTurn")).slice(-2)).toEqual([notice(/left out/), turn(1)]);
});

describe("seat ports whose matches are over", () => {
  const SHOT = "POST /?x=1&y=1 HTTP/1.1\r\n\r\n";

  test("give way to new seats, while the old seat's URL goes on answering, also after a restart", async () => {
    const port = await unusedPort();
    const gateway = await rig({ seatPorts: { from: port, to: port } });
    const old = await gateway.seat({ port: true, vs: "random" });
    await old.leave();
    expect(await raw(port, SHOT)).toMatch(/^HTTP\/1.1 409/);
    expect((await gateway.seat({ port: true, vs: "random" })).port).toBe(port);
    await gateway.restart("crash");
    expect(await raw(port, SHOT)).toMatch(/^HTTP\/1.1 200/);
    expect((await old.state()).result.reason).toBe("resigned");
  });

  test.each([
    ["for one address", { seatsAnAddress: 2 }, "192.0.2.1"],
    ["in all", { finishedSeatPorts: 2 }, "127.0.0.1"],
  ])("are bounded %s, oldest first, where the system picks them", async (_, limits, address) => {
    const { http } = await rig({ limits, trustedProxies: ["loopback"] });
    const ports = [];
    for (let match = 0; match < 3; match++) {
      const { body } = await http.post("/api/seats").set("X-Forwarded-For", address).send({ port: true, vs: "random" });
      await http.delete(new URL(body.url).pathname).expect(204);
      ports.push(body.port);
    }
    const isOpen = (port) => raw(port, SHOT).then(Boolean, () => false);
    expect(await Promise.all(ports.map(isOpen))).toEqual([ports[0] === ports[2], true, true]);
  });
});

test("a kept connection lasts through both players' turns", async () => {
  const gateway = await rig();
  const { path } = await gateway.seat({ vs: "random" });
  const socket = connect(gateway.httpPort, "127.0.0.1");
  onTestFinished(() => socket.destroy());
  socket.write(`POST ${path}?x=${WATER[0].col}&y=0 HTTP/1.1\r\n\r\n`);
  expect(String((await once(socket, "data"))[0])).toContain("Keep-Alive: timeout=660");
});
