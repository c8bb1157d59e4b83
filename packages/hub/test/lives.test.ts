// Seats live through random joins, shots, chat, drops and restarts, on a journal that commits when it pleases.
import { foldEvents } from "@battleship/core";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { emptyDisk, openWorld, useFakeClock } from "./world.ts";

beforeEach(useFakeClock);

/** Small, so that random shots often repeat and often win. */
const RULES = { rows: 2, cols: 2, ships: [2] };
const FLEET = [{ row: 0, col: 0, vertical: false }];
const ROOMS = ["a", "b"].map((name) => ({ name, rules: RULES }));

const who = fc.nat(5);
const act = (type, fields = {}) => fc.record({ type: fc.constant(type), who, ...fields });
const shot = act("fire", {
  cell: fc.record({ row: fc.nat(2), col: fc.nat(1) }),
  ifBad: fc.constantFrom("refuse", "waste"),
});
const joinWith = (hasKey) =>
  act("join", { room: fc.constantFrom("a", "a", "b"), group: fc.constantFrom(undefined, undefined, "g"), hasKey });
const actsOf = (...weighted) =>
  fc.array(fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary }))), {
    minLength: 30,
    maxLength: 70,
  });
const PLAY = [
  [16, shot],
  [2, act("say")],
  [2, act("read")],
  [1, act("leave")],
  [1, act("setPresent", { isPresent: fc.boolean() })],
  [3, act("commit")],
];

/** Plays every adapter's part, and holds each thing that it is told against what is on the disk at that moment. */
function openClass() {
  const disk = emptyDisk();
  const lives = [];
  const faults = [];
  let world = openWorld({ disk, rooms: ROOMS });
  let unanswered = 0;
  const stored = (match) => disk.events.get(match) ?? [];
  const check = (isTrue, what) => isTrue || faults.push(what);
  const isStored = (event) => JSON.stringify(stored(event.match)[event.seq - 1]) === JSON.stringify(event);
  const matchOf = ({ name }) =>
    [...disk.matches.values()].find(({ summary }) => summary.players.some((one) => one.name === name));

  function occupantFor(life) {
    const { seat } = life;
    return {
      placed: () => check(!seat.id || seat.phase === "left" || disk.seats.has(seat.id), "an ok before its commit"),
      seated({ past, events }) {
        check(matchOf(life), "a match before its commit");
        let seq = past?.until ?? 0;
        events.subscribe({
          next: (batch) =>
            check(
              batch.every((event) => isStored(event) && event.seq === ++seq),
              "an event early or out of order",
            ),
          complete: () => seat.retire(),
        });
      },
    };
  }

  const acts = {
    join(_, { room, group, hasKey }) {
      const name = `seat ${lives.length}`;
      const seat = world.hub.sit({ id: hasKey ? name : undefined, name, room, group, protocol: "tcp" }).value;
      const life = { name, seat, isPresent: true };
      lives.push(life);
      seat.occupant = occupantFor(life);
      seat.place(FLEET);
      seat.setPresent(true);
    },
    fire(life, { cell, ifBad }) {
      const order = { cell, ifBad };
      if (ifBad === "refuse") {
        unanswered++;
        order.answer = ({ ok, value, code, earlier }) => {
          unanswered--;
          if (ok) check(isStored(value), "a result before its commit");
          if (code === "repeated") check(isStored(earlier), "a 410 before the commit of the shot that it repeats");
          if (code === "ended") check(matchOf(life).summary.status === "ended", "an ending before its commit");
        };
      }
      if (life.seat.fire(order)) life.held = order;
    },
    say({ seat, name }) {
      const text = `after ${lives.length} seats`;
      const isInMatch = seat.hasMatch;
      seat.say(text).then((refusal) => {
        if (refusal || !isInMatch) return;
        check(
          stored(matchOf({ name }).summary.id).some((event) => event.from === name && event.text === text),
          "chat before its commit",
        );
      });
    },
    read({ seat }) {
      seat.read().then(({ match }) => {
        const durable = match && foldEvents(stored(match.view.id).slice(0, match.view.seq));
        check(JSON.stringify(durable) === JSON.stringify(match?.view), "a state that is not the disk's");
      });
    },
    leave: ({ seat }) => void seat.leave(),
    setPresent(life, { isPresent }) {
      life.isPresent = isPresent;
      life.seat.setPresent(isPresent);
    },
    drop: ({ seat }) => (seat.id ? seat.stepAway("dropped") : void seat.leave("disconnected")),
    comeBack: (life) => void life.seat.comeBack(FLEET, occupantFor(life)),
    commit: () => world.commitOne(),
    wait: (_, { ms }) => world.advance(ms),
    /** What was not committed is lost, and what the old hub would still have done never happens. */
    async crash() {
      await world.idle();
      vi.clearAllTimers();
      world = openWorld({ disk, rooms: ROOMS });
      unanswered = 0;
      const recovered = new Map((await world.recovered()).map((seat) => [seat.name, seat]));
      for (const life of lives) {
        life.seat = recovered.get(life.name) ?? { isLost: true };
        if (life.seat.isLost) continue;
        life.seat.occupant = occupantFor(life);
        life.seat.setPresent(life.isPresent);
      }
    },
  };

  return {
    disk,
    faults,
    lives,
    settle: () => world.settle(),
    async play(step) {
      const life = lives.slice(-6)[step.who];
      const needsSeat = !["join", "commit", "wait", "crash"].includes(step.type);
      if (!needsSeat || (life && !life.seat.isLost)) await acts[step.type](life, step);
    },
    /** Everyone who still has no match goes home, and the clocks do the rest. */
    async windDown() {
      for (const { seat } of lives)
        if (!seat.isLost && !["playing", "away", "ended"].includes(seat.phase)) seat.leave();
      for (const ms of [0, 300_000, 3_000_000, 5000]) {
        await world.advance(ms);
        await world.settle();
      }
      for (const { seat } of lives) if (seat.phase === "finished") seat.retire();
      await world.settle();
      return { ...world.census(), unanswered };
    },
  };
}

test("nothing is told before its commit, and every seat ends in one of its stated ways", async () => {
  const seen = new Set();
  const steps = actsOf(
    ...PLAY,
    [6, joinWith(fc.boolean())],
    [2, act("drop")],
    [2, act("comeBack")],
    [1, act("wait", { ms: fc.constantFrom(5000, 60_000, 300_000) })],
    [1, act("crash")],
  );
  await fc.assert(
    fc.asyncProperty(steps, async (all) => {
      const lesson = openClass();
      for (const step of all) await lesson.play(step);
      expect(await lesson.windDown()).toEqual({ seats: [], liveMatches: 0, rooms: 0, unanswered: 0 });
      expect(lesson.faults).toEqual([]);
      for (const { seat } of lesson.lives)
        if (!seat.isLost) expect(["left", "dismissed", "retired"]).toContain(seat.phase);
      for (const { state } of lesson.disk.seats.values()) expect(state).toBe("retired");
      for (const { summary } of lesson.disk.matches.values()) seen.add(summary.reason);
    }),
    { seed: 12, numRuns: 400 },
  );
  expect([...seen].sort()).toEqual(["aborted", "disconnected", "resigned", "sunk", "timeout"]);
});

test("a hub that crashes and is recovered plays the same matches as a twin that never does", async () => {
  const steps = actsOf(...PLAY, [6, joinWith(fc.constant(true))], [3, act("crash", { lost: shot })]);
  // A restart closes the chat that follows an ending.
  const untilEnded = (all) => all.slice(0, all.findIndex(({ type }) => type === "ended") + 1 || undefined);
  const matchesOn = ({ events }) =>
    [...events.values()].map((all) => untilEnded(all).map(({ match: _, ...event }) => event));
  let shots = 0;
  await fc.assert(
    fc.asyncProperty(steps, async (all) => {
      const [crashing, twin] = [openClass(), openClass()];
      for (const step of all) {
        if (step.type !== "crash") {
          for (const lesson of [crashing, twin]) await lesson.play(step);
          continue;
        }
        for (const lesson of [crashing, twin]) await lesson.settle();
        await crashing.play(step.lost);
        await crashing.play(step);
        // A held shot goes with its connection.
        for (const { seat, held } of twin.lives) if (held) seat.withdraw(held);
      }
      for (const lesson of [crashing, twin]) await lesson.settle();
      expect(matchesOn(crashing.disk)).toEqual(matchesOn(twin.disk));
      expect(crashing.faults).toEqual([]);
      shots += matchesOn(twin.disk)
        .flat()
        .filter(({ type }) => type === "shot").length;
    }),
    { seed: 13, numRuns: 200 },
  );
  expect(shots).toBeGreaterThan(500);
});
