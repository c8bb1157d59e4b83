// A hub on a journal in memory whose commits the test lets through, and on a clock that the test sets forward.
import { allCells, CLASSIC, shipAt } from "@battleship/core";
import { pino } from "pino";
import { expect, onTestFinished, vi } from "vitest";
import { DEFAULT_LIMITS, openHub, shardOf } from "../src/index.ts";

/** Ship n lies across row n, from column 0. */
export const FLEET = [0, 1, 2, 3, 4].map((row) => ({ row, col: 0, vertical: false }));
export const SHIPS = allCells(CLASSIC).filter((cell) => shipAt(CLASSIC, FLEET, cell) !== undefined);
export const WATER = allCells(CLASSIC).filter((cell) => shipAt(CLASSIC, FLEET, cell) === undefined);

export function useFakeClock() {
  vi.useFakeTimers({ now: 0, toFake: ["setTimeout", "clearTimeout", "performance", "Date"] });
  onTestFinished(() => vi.useRealTimers());
}

/** What has been committed. It outlives a hub, as a disk does. */
export const emptyDisk = () => ({
  matches: new Map(),
  events: new Map(),
  seats: new Map(),
  edits: [],
  isNearlyFull: false,
});

function journalOn(disk, inFlight) {
  const copy = (value) => value && JSON.parse(JSON.stringify(value));
  return {
    commit(changes) {
      expect(inFlight).toEqual([]);
      const { matches, batches, seats, edits } = copy(changes);
      return new Promise((resolve, reject) => inFlight.push({ resolve, reject })).then(() => {
        for (const record of matches) disk.matches.set(record.summary.id, record);
        for (const event of batches.flat())
          disk.events.set(event.match, [...(disk.events.get(event.match) ?? []), event]);
        for (const change of seats) {
          if (change.state === "gone") disk.seats.delete(change.id);
          else disk.seats.set(change.id, change);
        }
        disk.edits.push(...edits);
      });
    },
    isNearlyFull: () => disk.isNearlyFull,
    isCurrent: () => true,
    async unfinished(shards) {
      const isWanted = ({ room }) => shards.includes(shardOf(room));
      const active = [...disk.seats.values()].filter(({ state }) => state === "active");
      return copy({
        matches: [...disk.matches.values()].filter(({ summary }) => summary.status === "live").filter(isWanted),
        seats: active.map(({ record }) => record).filter(isWanted),
      });
    },
    match: async (id) => copy(disk.matches.get(id)),
    seat: async (id) => copy(disk.seats.get(id)?.record),
    list: async ({ room }) =>
      [...disk.matches.values()].filter((one) => one.room === room).map(({ summary }) => summary),
    events: async (match, after) => copy((disk.events.get(match) ?? []).slice(after, after + 7)),
    rooms: async () => [],
    tournaments: async () => [...new Map(disk.edits.map(({ summary }) => [summary.id, summary])).values()],
    async *tournamentEvents(id) {
      yield copy(disk.edits.flatMap(({ summary, events }) => (summary.id === id ? events : [])));
    },
    tournamentOfCode: async (hash) =>
      disk.edits.find(({ events }) => events.some(({ codeHash }) => codeHash === hash))?.summary.id,
  };
}

export function openWorld({ disk = emptyDisk(), limits = {}, rooms = [] } = {}) {
  const inFlight = [];
  const errors = [];
  const control = openHub({
    journal: journalOn(disk, inFlight),
    limits: { ...DEFAULT_LIMITS, ...limits },
    log: pino({ level: "error" }, { write: (line) => errors.push(line) }),
    rooms,
    strategies: ["easy", "hard"],
  });

  /** Lets the hub do all that it can without the journal. */
  async function idle() {
    for (let turn = 0; turn < 4; turn++) await new Promise(setImmediate);
    expect(errors).toEqual([]);
  }

  async function commitOne() {
    await idle();
    inFlight.shift()?.resolve();
    await idle();
  }

  async function settle() {
    do await commitOne();
    while (inFlight.length > 0);
  }

  return {
    ...control,
    disk,
    idle,
    commitOne,
    settle,
    async failCommit(error) {
      await idle();
      inFlight.shift().reject(error);
      await idle();
    },
    async advance(ms) {
      vi.advanceTimersByTime(ms);
      await idle();
    },
    /** Recovers, and gives the seats that were left for adapters. */
    async recovered(names) {
      const seats = [];
      const subscription = control.hub.unclaimedSeats.subscribe((seat) => seats.push(seat));
      await Promise.all([control.recover(names?.map(shardOf)), settle()]);
      subscription.unsubscribe();
      return seats;
    },
    /** A placed seat, with a list of all that its occupant is told. */
    join(name, { isPresent = true, ...request } = {}) {
      const seat = control.hub.sit({ id: name, name, room: "", protocol: "http", ...request }).value;
      const told = [];
      seat.occupant = {
        placed: () => told.push("placed"),
        seated: ({ player, events }) => {
          told.push(`player ${player}`);
          events.subscribe({
            next: (batch) => told.push(...batch.map(({ type }) => type)),
            complete: () => told.push("closed"),
          });
        },
        overheard: (lines) => told.push(...lines.map(({ text }) => text)),
        dismissed: () => told.push("dismissed"),
      };
      seat.place(FLEET);
      seat.setPresent(isPresent);
      const fire = (cell) =>
        seat.fire({ cell, ifBad: "refuse", answer: (answer) => told.push(answer.code ?? answer.value.result) });
      return { seat, told, fire };
    },
    /** The players of each committed match, in order of play. */
    pairs: () => [...disk.matches.values()].map(({ summary }) => summary.players.map(({ name }) => name).join(" ")),
    endings: () => [...disk.matches.values()].map(({ summary }) => summary.reason),
  };
}
