import { accept, CLASSIC, type Protocol, type Rules, randomFleet, refuse } from "@battleship/core";
import type { Logger } from "pino";
import { type Observable, Subject } from "rxjs";
import type { Hub, Seat } from "./face.ts";
import { type Commit, GroupCommit } from "./group-commit.ts";
import { readFinishedSeat } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { readMatches } from "./matches.ts";
import { checkLength, checkName } from "./names.ts";
import { Observer } from "./observer.ts";
import { botPairing } from "./pairing.ts";
import { Quotas } from "./quotas.ts";
import { type RecoveryHost, readSaved, restore } from "./recovery.ts";
import { Room, type RoomSpec } from "./room.ts";
import { RoomSeat } from "./seat.ts";
import type { InRoom, Phase } from "./seat-phase.ts";
import { makeSecret, secretRandom } from "./secrets.ts";

export interface HubOptions {
  readonly journal: Journal;
  readonly limits: Limits;
  readonly log: Logger;
  /** Rooms with their own rules. Any other name is a classic room. */
  readonly rooms: readonly RoomSpec[];
  /** What `vs` may name. */
  readonly strategies: readonly string[];
}

/** What is in memory just now. It is for the operator's eyes, and may be ahead of the journal. */
export interface Census {
  readonly seats: readonly { protocol: Protocol; phase: Phase["name"]; isHolding: boolean }[];
  readonly liveMatches: number;
  readonly rooms: number;
}

/** What the service that owns a hub can do with it. Adapters get only `hub`. */
export interface HubControl {
  readonly hub: Hub;
  readonly commits: Observable<Commit>;
  readonly refusals: Observable<{ readonly protocol: string; readonly code: string }>;
  /** Gives the error if a commit fails. Nothing is ever answered after that. */
  readonly failure: Promise<unknown>;
  /** Whether a commit has been waiting for the journal for seconds. */
  isStuck(): boolean;
  census(): Census;
  /**
   * Brings back the live matches and the seats of these rooms, or of all. None of them may have been played in since
   * this hub began, and the adapters must already be listening to `unclaimedSeats`.
   */
  recover(rooms?: readonly string[]): Promise<void>;
  /** Ends the matches that could not go on after a restart, and says whether the last commit succeeded. */
  stop(): Promise<boolean>;
}

/** Where the protocols meet: it gives out seats, pairs them at tables, and knows nothing of any wire. */
export function openHub({ journal, limits, log, rooms, strategies }: HubOptions): HubControl {
  const specs = new Map(rooms.map((spec) => [spec.name, spec]));
  const commits = new GroupCommit(journal, (err) => log.error({ err }, "an answer failed"));
  const unclaimed = new Subject<Seat>();
  const refusals = new Subject<{ protocol: string; code: string }>();
  const seats = new Set<RoomSeat>();
  const seatsById = new Map<string, RoomSeat>();
  let arrivals = 0;

  const host: RecoveryHost = {
    journal,
    limits,
    commits,
    quotas: new Quotas(limits, journal),
    tables: new Map(),
    rooms: new Map(),
    openRoom,
    waitIn,
    register(seat) {
      seats.add(seat);
      if (seat.id !== undefined) seatsById.set(seat.id, seat);
      return arrivals++;
    },
    unregister(seat) {
      seats.delete(seat);
      if (seat.id !== undefined) seatsById.delete(seat.id);
    },
  };

  function rulesOf(room: string): Rules {
    return specs.get(room)?.rules ?? CLASSIC;
  }

  function openRoom(name: string): Room {
    const room = host.rooms.get(name) ?? new Room(host, specs.get(name) ?? { name, rules: CLASSIC });
    host.rooms.set(name, room);
    return room;
  }

  /** Chooses how a seat in this room gets its opponent. */
  function waitIn(name: string, wantedBot?: string): Omit<InRoom, "name"> {
    const room = openRoom(name);
    const strategy = room.vs ?? wantedBot;
    return { room, pairing: strategy === undefined ? room.lobby.queue : botPairing(() => seatBot(room, strategy)) };
  }

  function seatBot({ name: room, rules }: Room, strategy: string): RoomSeat {
    const fleet = randomFleet(rules, secretRandom);
    const origin = { id: makeSecret(), room, name: strategy, protocol: "bot", rules, fleet } as const;
    const bot = new RoomSeat(host, origin, { name: "waiting", ...waitIn(room, strategy) });
    commits.afterCommit(() => unclaimed.next(bot));
    return bot;
  }

  const hub: Hub = {
    limits,
    log,
    matches: readMatches(host, openRoom),
    unclaimedSeats: unclaimed.asObservable(),
    rulesOf,
    checkRoomName: (room) => checkLength("room name", room, limits),
    sit(request) {
      const { room, name, vs, group = "", address, id = "" } = request;
      if (vs !== undefined && !strategies.includes(vs)) {
        return refuse("unknown-strategy", `vs must be one of ${strategies.join(", ")}`);
      }
      const badText = checkName(name, limits) ?? hub.checkRoomName(room) ?? checkLength("group", group, limits);
      if (badText) return badText;
      seatsById.get(id)?.dismiss("another connection came with the same key");
      const overQuota = host.quotas.checkSeat(address);
      if (overQuota) return overQuota;
      const place = waitIn(room, vs);
      const origin = { ...request, room: place.room.name, rules: place.room.rules };
      return accept(new RoomSeat(host, origin, { name: "placing", ...place }));
    },
    observe: (request) =>
      checkName(request.name, limits) ??
      hub.checkRoomName(request.room) ??
      accept(new Observer(openRoom(request.room), request)),
    seat: (id) => seatsById.get(id),
    readFinishedSeat: (id) => readFinishedSeat(journal, id),
    forgetSeat(id) {
      seatsById.get(id)?.dismiss("the seat was given up");
      commits.addSeat({ state: "gone", id });
      return commits.whenDurable(undefined);
    },
    countRefusal: (protocol, code) => refusals.next({ protocol, code }),
  };

  return {
    hub,
    commits: commits.commits,
    refusals: refusals.asObservable(),
    failure: commits.failure,
    isStuck: () => commits.isStuck,
    census: () => ({
      seats: [...seats].map(({ protocol, phase, isHolding }) => ({ protocol, phase, isHolding })),
      liveMatches: [...host.tables.values()].filter(({ view }) => !view.ended).length,
      rooms: host.rooms.size,
    }),
    async recover(names) {
      for (const seat of restore(host, await readSaved(journal, names))) {
        const hadMatch = seat.hasMatch;
        unclaimed.next(seat);
        if (hadMatch) seat.showMatch();
      }
      await commits.whenDurable(undefined);
    },
    stop() {
      for (const seat of seats) seat.stop();
      for (const table of host.tables.values()) table.abortUnlessResumable("The gateway stopped");
      return commits.close();
    },
  };
}
