import { accept, type Protocol, type Refusal, type Result, randomFleet, refuse } from "@battleship/core";
import type { Entrant } from "@battleship/tournament";
import type { Logger } from "pino";
import { type Observable, Subject } from "rxjs";
import type { EntryRefusal, GuestRequest, Hub, Redacted, Seat, SeatRequest } from "./face.ts";
import { type Commit, GroupCommit } from "./group-commit.ts";
import { readFinishedSeat } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { readMatches } from "./matches.ts";
import { checkLength, checkName, checkRoomName, checkStrategy } from "./names.ts";
import { Observer } from "./observer.ts";
import { makeOperator, type Operator, type OperatorHost } from "./operator.ts";
import { botPairing } from "./pairing.ts";
import { Quotas } from "./quotas.ts";
import { type RecoveryHost, readSaved, restore } from "./recovery.ts";
import { PUBLIC_ROOM, Room, type RoomSpec } from "./room.ts";
import { RoomSpecs } from "./room-specs.ts";
import { RoomSeat } from "./seat.ts";
import type { InRoom, Phase } from "./seat-phase.ts";
import { makeSecret, secretRandom } from "./secrets.ts";
import { type Entry, TournamentDirectory } from "./tournaments/directory.ts";
import type { ScheduleHost } from "./tournaments/schedule-pairing.ts";

const DRAINING = refuse("stopping", "the gateway is about to restart and starts no more matches; try again shortly");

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
  readonly operator: Operator;
  readonly roomSpecs: RoomSpecs;
  readonly commits: Observable<Commit>;
  readonly refusals: Observable<{ readonly protocol: string; readonly code: string }>;
  /** Gives the error if a commit fails. Nothing is ever answered after that. */
  readonly failure: Promise<unknown>;
  /** Whether a commit has been waiting for the journal for seconds. */
  isStuck(): boolean;
  census(): Census;
  /**
   * Brings back the tournaments, live matches and seats of these rooms, or of all. None of them may have been played in
   * since this hub began, and the adapters must already be listening to `unclaimedSeats`.
   */
  recover(rooms?: readonly string[]): Promise<void>;
  /** From here on no match starts. */
  drain(): void;
  isDraining(): boolean;
  /** How many live matches a restart just now would cut short. */
  matchesAtRisk(): number;
  /** Ends the matches that could not go on after a restart, and says whether the last commit succeeded. */
  stop(): Promise<boolean>;
}

/** Where the protocols meet: it gives out seats, pairs them at tables, and knows nothing of any wire. */
export function openHub({ journal, limits, log, rooms, strategies }: HubOptions): HubControl {
  const commits = new GroupCommit(journal, (err) => log.error({ err }, "an answer failed"));
  const unclaimed = new Subject<Seat>();
  const refusals = new Subject<{ protocol: string; code: string }>();
  const seats = new Set<RoomSeat>();
  const seatsById = new Map<string, RoomSeat>();
  let arrivals = 0;

  const host: RecoveryHost & ScheduleHost & OperatorHost & { isDraining: boolean } = {
    journal,
    limits,
    strategies,
    commits,
    quotas: new Quotas(limits, journal),
    isDraining: false,
    tables: new Map(),
    rooms: new Map(),
    seats,
    redactions: new Subject<Redacted>(),
    openRoom,
    waitIn,
    seatBot,
    scheduleOf: (room) => tournaments.directorOf(room)?.pairing,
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
  const roomSpecs = new RoomSpecs(host, rooms);
  const tournaments = new TournamentDirectory(host);

  function openRoom(name: string): Room {
    const room = host.rooms.get(name) ?? new Room(host, roomSpecs.of(name));
    host.rooms.set(name, room);
    // Spectators can keep a tournament's room open while the tournament leaves memory and is read again.
    const director = tournaments.directorOf(name);
    if (director) room.follow(director.room);
    return room;
  }

  /** Chooses how a seat in this room gets its opponent. */
  function waitIn(name: string, wantedBot?: string): Omit<InRoom, "name"> {
    const room = openRoom(name);
    const strategy = room.vs ?? wantedBot;
    if (strategy !== undefined) return { room, pairing: botPairing(() => seatBot(room, strategy)) };
    return { room, pairing: host.scheduleOf(name) ?? room.lobby.queue };
  }

  function seatBot({ name: room, rules }: Room, strategy: string, entrant?: Entrant): RoomSeat {
    const who = { name: entrant?.name ?? strategy, entrant: entrant?.number, notes: { strategy } };
    const origin = { id: makeSecret(), room, protocol: "bot", rules, fleet: randomFleet(rules, secretRandom) } as const;
    const bot = new RoomSeat(host, { ...origin, ...who }, { name: "waiting", ...waitIn(room, strategy) });
    commits.afterCommit(() => unclaimed.next(bot));
    return bot;
  }

  /** The entry that a guest comes with, if it comes with one. */
  function entryOf({ entry, name }: GuestRequest): Result<Entry, "unknown-entry"> | undefined {
    return entry !== undefined || tournaments.isCode(name) ? tournaments.findEntry(entry ?? name) : undefined;
  }

  function checkGuest({ name, room }: GuestRequest): Refusal<EntryRefusal> | undefined {
    return checkName(name, limits) ?? checkRoomName(room, limits);
  }

  function sitInRoom(request: SeatRequest): Result<Seat, EntryRefusal> {
    const { vs, group = "", id = "" } = request;
    const badBot = vs === undefined ? undefined : checkStrategy("vs", vs, strategies);
    const refusal =
      badBot ?? checkGuest(request) ?? checkLength("group", group, limits) ?? (host.isDraining && DRAINING);
    if (refusal) return refusal;
    seatsById.get(id)?.dismiss("another connection came with the same key");
    return giveSeat(request);
  }

  function sitAsEntrant({ director, entrant }: Entry, request: SeatRequest): Result<Seat, EntryRefusal> {
    const { id = makeSecret(), address, protocol, told, notes } = request;
    const { name, number } = entrant;
    const wantsNewMatch = director.pairing.presenceOf(entrant) !== "playing";
    const refusal = director.pairing.checkEntrant(entrant) ?? (host.isDraining && wantsNewMatch && DRAINING);
    return refusal || giveSeat({ id, room: director.room.name, name, address, protocol, told, notes }, number);
  }

  function giveSeat(request: SeatRequest, entrant?: number): Result<Seat, EntryRefusal> {
    const overQuota = host.quotas.checkSeat(request.address);
    if (overQuota) return overQuota;
    const place = waitIn(request.room, request.vs);
    const origin = { ...request, room: place.room.name, rules: place.room.rules, entrant };
    return accept(new RoomSeat(host, origin, { name: "placing", ...place }));
  }

  const hub: Hub = {
    limits,
    log,
    matches: readMatches(host, openRoom, host.redactions),
    tournaments,
    unclaimedSeats: unclaimed.asObservable(),
    rulesOf: (room) => roomSpecs.of(room).rules,
    findRoom({ room = PUBLIC_ROOM, tournament }) {
      if (tournament === undefined) return checkRoomName(room, limits) ?? accept(room);
      return room === PUBLIC_ROOM
        ? tournaments.roomOf(tournament)
        : refuse("bad-request", "ask for a room or for a tournament, not both");
    },
    sit(request) {
      const entry = entryOf(request);
      if (!entry) return sitInRoom(request);
      return entry.ok ? sitAsEntrant(entry.value, request) : entry;
    },
    observe(request) {
      const entry = entryOf(request);
      if (!entry) return checkGuest(request) ?? accept(new Observer(openRoom(request.room), request));
      if (!entry.ok) return entry;
      const { director, entrant } = entry.value;
      return accept(new Observer(openRoom(director.room.name), { ...request, name: entrant.name }));
    },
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
    operator: makeOperator(host, tournaments),
    roomSpecs,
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
      await roomSpecs.recover();
      const directors = await tournaments.recover(names);
      for (const seat of restore(host, await readSaved(journal, names))) {
        const hadMatch = seat.hasMatch;
        unclaimed.next(seat);
        if (hadMatch) seat.showMatch();
      }
      for (const { pairing } of directors) pairing.review();
      await commits.whenDurable(undefined);
    },
    drain() {
      host.isDraining = true;
    },
    isDraining: () => host.isDraining,
    matchesAtRisk: () => [...host.tables.values()].filter((table) => table.isAtRisk).length,
    stop() {
      host.isDraining = true;
      for (const seat of seats) seat.stop();
      for (const table of host.tables.values()) table.abortUnlessResumable("The gateway stopped");
      return commits.close();
    },
  };
}
