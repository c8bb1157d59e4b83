import { CLASSIC } from "@battleship/core";
import { beforeEach, describe, expect, test } from "vitest";
import { FLEET, openWorld, SHIPS, useFakeClock, WATER } from "./world.ts";

beforeEach(useFakeClock);

async function match(options) {
  const world = openWorld(options);
  const [ada, bob] = [world.join("ada"), world.join("bob")];
  await world.settle();
  for (const { told } of [ada, bob]) told.splice(0);
  return { world, ada, bob };
}

describe("with a journal that commits late", () => {
  test("a fleet is accepted, and a match shown, only after the commit, and in that order", async () => {
    const world = openWorld();
    const [ada] = [world.join("ada"), world.join("bob")];
    await world.idle();
    expect(ada.told).toEqual([]);
    await world.commitOne();
    expect(ada.told).toEqual(["placed", "player 1", "started"]);
  });

  test("each answer waits for its own commit: a shot, a refusal that gives it away, and a read", async () => {
    const { world, ada, bob } = await match();
    ada.fire(SHIPS[0]);
    await world.idle();
    ada.fire(SHIPS[0]);
    bob.fire(WATER[0]);
    ada.seat.read().then(({ match }) => ada.told.push(`read ${match.view.seq}`));
    await world.idle();
    expect([ada.told, bob.told]).toEqual([[], []]);
    await world.commitOne();
    expect([ada.told, bob.told]).toEqual([["shot", "hit"], ["shot"]]);
    await world.commitOne();
    expect(ada.told.slice(2)).toEqual(["repeated", "shot", "read 3"]);
  });

  test("no turn runs out on a player who could not yet know of it", async () => {
    const { world, ada } = await match();
    ada.fire(WATER[0]);
    await world.idle();
    await world.advance(1_000_000);
    expect(world.isStuck()).toBe(true);
    await world.settle();
    await world.advance(299_999);
    await world.settle();
    expect([world.endings(), world.isStuck()]).toEqual([[null], false]);
    await world.advance(1);
    await world.settle();
    expect(world.endings()).toEqual(["timeout"]);
  });

  test("a turn gets back the time in which its player could get no answer", async () => {
    const { world, bob } = await match();
    await world.advance(100_000);
    bob.seat.say("this commit is held up");
    await world.idle();
    for (const ms of [200_000, 50_000]) await world.advance(ms);
    await world.settle();
    for (const ms of [150_000, 49_999]) await world.advance(ms).then(world.settle);
    expect(world.endings()).toEqual([null]);
    await world.advance(1);
    await world.settle();
    expect(world.endings()).toEqual(["timeout"]);
  });

  test("chat's last seconds begin when the end is told", async () => {
    const { world, ada, bob } = await match();
    ada.seat.forfeit("resigned");
    await world.idle();
    await world.advance(60_000);
    await world.settle();
    bob.seat.say("thanks");
    await world.advance(5000);
    await world.settle();
    expect(ada.told).toEqual(["ended", "chat", "closed"]);
  });

  test("a spectator who comes during a commit gets its events live, and not in the past", async () => {
    const { world, ada } = await match();
    ada.fire(WATER[0]);
    await world.idle();
    const { past, live } = world.hub.matches.watchRoom("");
    const seen = [];
    live.subscribe((batch) => seen.push(...batch));
    await world.settle();
    expect([await world.hub.matches.firstPage(past[0]), seen]).toMatchObject([[{ seq: 1 }], [{ seq: 2 }]]);
  });
});

test("after a commit fails, nothing is ever told", async () => {
  const { world, ada, bob } = await match();
  ada.fire(SHIPS[0]);
  await world.failCommit(new Error("no disk"));
  ada.fire(SHIPS[0]);
  bob.seat.read().then(() => bob.told.push("read"));
  await world.settle();
  expect([ada.told, bob.told, (await world.failure).message, await world.stop()]).toEqual([[], [], "no disk", false]);
});

describe("pairing", () => {
  test("a seat that is not present is passed over, and keeps its place in the queue", async () => {
    const world = openWorld();
    const away = world.join("away", { isPresent: false });
    for (const name of ["a", "b", "c"]) world.join(name);
    away.seat.setPresent(true);
    await world.settle();
    expect(world.pairs()).toEqual(["a b", "away c"]);
  });

  test("seats of one group never meet, and are paired in order with others", async () => {
    const world = openWorld();
    for (const name of ["a1", "a2", "a3", "b1", "b2", "b3", "b4"]) world.join(name, { group: name[0] });
    world.join("anyone");
    await world.settle();
    expect(world.pairs()).toEqual(["a1 b1", "a2 b2", "a3 b3", "b4 anyone"]);
  });

  test("a bot comes at once, present or not, and a room's own bot outweighs the one that was asked for", async () => {
    const world = openWorld({ rooms: [{ name: "exam", rules: CLASSIC, vs: "hard" }] });
    world.join("free", { vs: "easy", isPresent: false });
    world.join("examinee", { vs: "easy", room: "exam" });
    await world.settle();
    expect(world.pairs()).toEqual(["free easy", "examinee hard"]);
  });
});

test.each([
  "Battleship gateway",
  " BATTLESHIP  Gateway\u200b",
  "Ｂattleship\0gateway",
  "B\u0430ttleship gateway\u2800",
])("nobody may be called %j", (name) => {
  const { hub } = openWorld();
  const request = { name, room: "", protocol: "tcp" };
  expect([hub.sit(request).code, hub.observe(request).code]).toEqual(["name-reserved", "name-reserved"]);
});

test.each(["Battleship gateway 2", "Battleship", "Броненосецпотемкин".slice(0, 17)])(
  "anyone may be called %j",
  (name) => {
    expect(openWorld().hub.sit({ name, room: "", protocol: "tcp" }).ok).toBe(true);
  },
);

test("only the rooms that are asked for are recovered, also while others are in play", async () => {
  const before = openWorld();
  for (const room of ["one", "two"]) for (const name of "abc") before.join(name + room, { room });
  await before.settle();
  const world = openWorld({ disk: before.disk });
  const [first] = await world.recovered(["two"]);
  expect([first.name, world.census().liveMatches, world.hub.seat("aone")]).toEqual(["atwo", 1, undefined]);
  first.fire({ cell: WATER[0], ifBad: "refuse" });
  expect((await world.recovered(["one"])).map(({ name }) => name)).toEqual(["aone", "bone", "cone"]);
  expect([...world.disk.events.values()].map(({ length }) => length)).toEqual([1, 2]);
});

describe("one address", () => {
  const address = "192.0.2.1";
  const sit = (world, from = address) => world.hub.sit({ name: "", room: "", protocol: "tcp", address: from }).code;
  async function say(world, guest, text) {
    const [refusal] = await Promise.all([guest.say(text), world.settle()]);
    return refusal?.code;
  }

  test("at its limit of seats, a newcomer takes nothing from a winner who has not been told yet", async () => {
    const world = openWorld({ limits: { seatsAnAddress: 2 } });
    const [ada, bob] = [world.join("ada", { address }), world.join("bob", { address })];
    expect(sit(world)).toBe("too-many-seats");
    bob.seat.forfeit("resigned");
    expect([sit(world), sit(world), sit(world)]).toEqual([undefined, undefined, "too-many-seats"]);
    await world.settle();
    expect(ada.told).toEqual(["placed", "player 1", "started", "ended"]);
  });

  test("has a budget for the matches that it stores, which comes back with time", async () => {
    const world = openWorld({ limits: { addressPlayBytes: 10_000, addressPlayBytesASecond: 1000 } });
    const codes = Array.from({ length: 11 }, () => sit(world));
    expect(codes).toEqual([...Array(10).fill(undefined), "address-budget"]);
    expect([sit(world, "192.0.2.2"), sit(world, "127.0.0.1")]).toEqual([undefined, undefined]);
    await world.advance(1000);
    expect(sit(world)).toBeUndefined();
  });

  test("has a budget for chat, past which its other players can still say a few lines", async () => {
    const world = openWorld({ limits: { addressChatBytes: 100_000, addressChatBytesASecond: 1000 } });
    const [loud, quiet] = [world.join("loud", { address }).seat, world.join("quiet", { address }).seat];
    const long = "x".repeat(60_000);
    expect([await say(world, loud, long), await say(world, loud, long)]).toEqual([undefined, "address-budget"]);
    expect([await say(world, quiet, long), await say(world, quiet, "hello")]).toEqual(["address-budget", undefined]);
    await world.advance(21_000);
    expect(await say(world, quiet, long)).toBeUndefined();
  });

  test("never meets its budgets as a class of 200 that plays a match a minute, with chat on every turn", async () => {
    const world = openWorld();
    for (let minute = 0; minute < 5; minute++) {
      const seats = Array.from({ length: 200 }, (_, index) => world.join(`student ${index}`, { address }).seat);
      const said = seats.flatMap((seat) =>
        Array.from({ length: 50 }, () => seat.say("that one was close, but not close enough")),
      );
      for (const seat of seats) seat.leave();
      await world.settle();
      expect((await Promise.all(said)).filter(Boolean)).toEqual([]);
      await world.advance(60_000);
    }
  });

  test("spends neither another waiting player's chat nor another address's observers'", async () => {
    const world = openWorld({ limits: { chatBurst: 1 } });
    const observe = (from) => world.hub.observe({ name: "eye", room: "", address: from }).value;
    const [loud, other] = ["loud", "other"].map((name) => world.join(name, { isPresent: false, address }).seat);
    const codes = [];
    for (const guest of [loud, loud, other, observe(address), observe(address), observe("192.0.2.2")]) {
      codes.push(await say(world, guest, "hi"));
    }
    expect(codes).toEqual([undefined, "chat-rate", undefined, undefined, "chat-rate", undefined]);
  });

  test("on a nearly full disk gets no seat and no chat, while its match goes on", async () => {
    const { world, ada } = await match();
    world.disk.isNearlyFull = true;
    expect([sit(world), await say(world, ada.seat, "hi")]).toEqual(["disk-full", "disk-full"]);
    ada.fire(SHIPS[0]);
    await world.settle();
    expect(ada.told).toEqual(["shot", "hit"]);
  });
});

test("a player may come back for a result that came while it was away, also once the table has gone", async () => {
  const { world, ada, bob } = await match();
  ada.seat.stepAway("dropped");
  bob.seat.forfeit("resigned");
  await world.settle();
  await world.advance(5000);
  await world.settle();
  let seating = {};
  const seated = (given) => {
    seating = given;
  };
  expect(ada.seat.comeBack(FLEET.toReversed(), { seated })).toBe("match-over");
  expect(ada.seat.comeBack(FLEET, { seated })).toBe("resumed");
  await world.settle();
  expect(await world.hub.matches.firstPage(seating.past)).toMatchObject([{ type: "started" }, { winner: 1 }]);
});
