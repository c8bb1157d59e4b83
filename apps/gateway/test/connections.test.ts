// The typed client on a network that fails without a word.
import { once } from "node:events";
import {
  CLASSIC,
  followMatch,
  followRoom,
  getFleets,
  getMatch,
  isTransient,
  listMatches,
  makeBoard,
  openSeat,
  recordShot,
  takeSeat,
} from "@battleship/client";
import { firstValueFrom, lastValueFrom, toArray } from "rxjs";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { relayTo } from "./relay.ts";
import { followUntilTestEnds, rig, SHIPS, studentServer, until, useClocks, WATER } from "./rig.ts";

const STEP_MS = 250;
const isFeed = ({ sent }) => sent.includes("GET /feed");
const isShot = ({ sent }) => sent.includes("POST /seats");

/** A live match in which ada, who is not on turn, plays through a relay. The clocks move only when the test says. */
async function stage(edit = (text) => text) {
  const advance = useClocks();
  const gateway = await rig();
  // Compression runs on another thread, which the clocks would outrun.
  const relay = await relayTo(gateway.httpPort, (text) => edit(text.replace(/accept-encoding:.*\r\n/i, "")));
  const [bob, direct] = [await gateway.seat(), await gateway.seat()];
  const ada = openSeat({ url: relay.url + direct.path });
  return { gateway, relay, bob, ada, match: direct.match, ...clockOf(advance) };
}

function clockOf(advance) {
  async function pass(ms) {
    for (let passed = 0; passed < ms; passed += STEP_MS) await advance(STEP_MS);
  }
  async function passUntil(condition) {
    while (!condition()) await advance(STEP_MS);
  }
  /** Gives what the promise gives, or its error. */
  async function settled(promise) {
    const results = [];
    promise.catch((error) => error).then((result) => results.push(result));
    await passUntil(() => results.length > 0);
    return results[0];
  }
  return { pass, passUntil, settled };
}

function record(follow) {
  const seen = { events: [], statuses: [], isComplete: false };
  const subscription = follow({ onStatus: (status) => seen.statuses.push(status) }).subscribe({
    next: ({ type }) => seen.events.push(type),
    complete: () => Object.assign(seen, { isComplete: true }),
  });
  onTestFinished(() => subscription.unsubscribe());
  return seen;
}

describe.each([
  ["a match", (url, match) => (options) => followMatch(url, match, options)],
  ["a room", (url) => (options) => followRoom(url, options)],
])("a follower of %s", (_, following) => {
  test("stays on a quiet connection, leaves a silent one, and misses nothing", async () => {
    const { relay, bob, match, pass, passUntil } = await stage();
    const seen = record(following(relay.url, match));
    await passUntil(() => seen.events.length === 1);
    await pass(40_000);
    expect(seen.statuses).toEqual(["live"]);

    relay.cut();
    await bob.fire(WATER[0]);
    await passUntil(() => relay.links.filter(isFeed).length === 2);
    relay.mend();
    await passUntil(() => seen.events.length === 2);
    expect(seen.events).toEqual(["started", "shot"]);
    expect(seen.statuses.slice(-2)).toEqual(["reconnecting", "live"]);
  });

  test("stays connected to a gateway that has no heartbeat", async () => {
    const { relay, match, pass, passUntil } = await stage((text) => text.replace("heartbeat=", "unknown="));
    const seen = record(following(relay.url, match));
    await passUntil(() => seen.events.length === 1);
    await pass(60_000);
    expect(relay.links.find(isFeed).received).not.toContain("[]");
    expect(seen.statuses).toEqual(["live"]);
  });

  test("does not take a proxy's close with code 1000 for the end", async () => {
    const { relay, bob, match, passUntil } = await stage();
    const seen = record(following(relay.url, match));
    await passUntil(() => seen.events.length === 1);
    const link = Object.assign(relay.links.find(isFeed), { isSilent: true });
    link.client.end(Buffer.from([0x88, 2, 0x03, 0xe8]));
    await bob.fire(WATER[0]);
    await passUntil(() => seen.isComplete || seen.events.length === 2);
    expect(seen).toMatchObject({ events: ["started", "shot"], isComplete: false });
  });
});

test("a follower that begins past a match's end completes", async () => {
  const { relay, bob, match, settled } = await stage();
  await bob.leave();
  expect(await settled(lastValueFrom(followMatch(relay.url, match, { after: 2 }).pipe(toArray())))).toEqual([]);
});

test("a follower of a room is told of matches that began and ended while it was cut off", async () => {
  const first = await rig();
  await (await first.seat({ vs: "random" })).leave();
  const followed = await followUntilTestEnds(first.url);
  const elsewhere = await first.restart("cleanly", { httpPort: 0 });
  const unseen = await elsewhere.seat({ vs: "random" });
  await unseen.leave();
  await elsewhere.restart("cleanly", { httpPort: first.httpPort });
  await until(() => followed.length >= 2);
  expect(followed).toMatchObject(["started", "ended"].map((type) => ({ match: unseen.match, type })));
});

test("the feed sends heartbeats only to those who ask, and refuses a bad interval", async () => {
  const { gateway, relay, pass } = await stage();
  const open = (query) => new WebSocket(`${relay.url.replace("http", "ws")}/feed?room=quiet${query}`);
  for (const query of ["", "&heartbeat=2"]) await once(open(query), "open");
  await pass(5000);
  expect(relay.links.map(({ received }) => received.split("\x02[]").length - 1)).toEqual([0, 3]);
  for (const bad of ["0", "301", "1.5", "soon", ""])
    await expect(gateway.feed(`?heartbeat=${bad}`)).rejects.toThrow("400");
});

describe("a request", () => {
  test("of any kind fails when nothing answers", async () => {
    const { relay, ada, match, settled } = await stage();
    relay.cut();
    const asking = [ada.state(), ada.say("hello"), ada.leave(), getMatch(relay.url, match), ada.fire(WATER[0])];
    const errors = await settled(Promise.all([...asking, ada.paired()].map((asked) => asked.catch((error) => error))));
    for (const error of errors) expect(error.message).toMatch(/does not answer HTTP/);
  });

  test("fails when its body stalls, and not while that keeps coming", async () => {
    const { pass, passUntil, settled } = clockOf(useClocks());
    const body = '{"matches":["é"]}';
    const sockets = [];
    const { port } = await studentServer((_, socket) => {
      sockets.push(socket.setNoDelay());
      socket.write(`HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n`);
      return null;
    });
    const slow = listMatches(`http://127.0.0.1:${port}`);
    await passUntil(() => sockets.length === 1);
    for (const byte of Buffer.from(body)) {
      await pass(2000);
      sockets[0].write(Buffer.of(byte));
    }
    expect(await slow).toEqual({ matches: ["é"] });
    expect((await settled(listMatches(`http://127.0.0.1:${port}`))).message).toMatch(/stopped in the middle/);
  });

  test("with a token that no header can carry is refused as unauthorized", async () => {
    const { gateway, match } = await stage();
    await expect(getFleets(gateway.url, match, "ключ")).rejects.toMatchObject({ status: 401, code: "unauthorized" });
  });
});

test("a caller's mistake is named, and is not worth another try", async () => {
  const { url } = await rig();
  const mistakes = await Promise.all(
    [
      (await takeSeat(url)).fire({ x: 1, y: 2 }),
      takeSeat("localhost:8080"),
      firstValueFrom(followRoom(url.replace("http", "ws"))),
    ].map((call) => call.catch((error) => error)),
  );
  expect(mistakes.map(({ message }) => /{ row, col }|http:/.exec(message)?.[0])).toEqual([
    "{ row, col }",
    "http:",
    "http:",
  ]);
  expect(mistakes.map(isTransient)).toEqual([false, false, false]);
});

test("a shot with no result, or at a cell that has one, is not recorded", () => {
  const board = makeBoard(CLASSIC);
  recordShot(board, { ...SHIPS[0], result: "hit" });
  expect(() => recordShot(board, { ...SHIPS[0], result: "hit" })).toThrow(/already fired on/);
  expect(() => recordShot(board, { ...SHIPS[1], ...Promise.resolve() })).toThrow(/needs a result/);
  expect(board.hitsLeft).toBe(16);
});

describe("a held shot", () => {
  test("can be called off", async () => {
    const seat = await takeSeat((await rig()).url);
    await expect(seat.fire(WATER[0], AbortSignal.timeout(50))).rejects.toThrow(/timeout/);
  });

  const shotsIn = async (gateway, match) =>
    (await gateway.events(match)).filter(({ type, player }) => type === "shot" && player === 2);

  test("waits on one connection while that is sound", async () => {
    const { relay, ada, bob, pass } = await stage();
    const firing = ada.fire(SHIPS[0]);
    await pass(45_000);
    await bob.fire(WATER[0]);
    expect(await firing).toMatchObject({ result: "hit" });
    expect(relay.links.filter(isShot)).toHaveLength(1);
  });

  test("whose answer is lost gets its result, and is fired once", async () => {
    const { gateway, relay, ada, bob, match, settled } = await stage();
    const firing = ada.fire(SHIPS[0]);
    await relay.until(isShot);
    relay.forget();
    await bob.fire(WATER[0]);
    await bob.fire(WATER[1]);
    expect(await settled(firing)).toMatchObject({ result: "hit" });
    expect(await shotsIn(gateway, match)).toHaveLength(1);
  });

  test("that never arrived is sent again", async () => {
    const { gateway, relay, ada, bob, match, settled } = await stage();
    await bob.fire(WATER[0]);
    relay.cut();
    const firing = ada.fire(SHIPS[0]);
    await relay.until(isShot);
    relay.mend();
    expect(await settled(firing)).toMatchObject({ result: "hit" });
    expect(await shotsIn(gateway, match)).toHaveLength(1);
  });

  test("that the gateway still holds from a lost connection is waited for, however slow the opponent", async () => {
    const { gateway, relay, ada, bob, match, pass, settled } = await stage();
    const firing = ada.fire(SHIPS[0]);
    await relay.until(isShot);
    relay.cut();
    await pass(15_000);
    relay.mend();
    await pass(120_000);
    await relay.until(({ received }) => received.includes("already-held"));
    await bob.fire(WATER[0]);
    expect(await settled(firing)).toMatchObject({ result: "hit" });
    expect(await shotsIn(gateway, match)).toHaveLength(1);
  });
});
