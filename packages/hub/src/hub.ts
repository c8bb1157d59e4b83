import { accept, type Protocol, randomFleet, refuse } from "@battleship/core";
import type { Entrant } from "@battleship/tournament";
import type { Logger } from "pino";
import { type Observable, Subject } from "rxjs";
import { type AdmissionHost, makeAdmission } from "./admission.ts";
import type { Hub, Redacted, Seat } from "./contract.ts";
import { type Commit, GroupCommit } from "./group-commit.ts";
import { costsOfMoving, type HandOverHost, handOver, type MoveCost } from "./hand-over.ts";
import { readFinishedSeat } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { readMatches } from "./matches.ts";
import { checkRoomName } from "./names.ts";
import { makeOperator, type Operator, type OperatorHost } from "./operator.ts";
import { botPairing } from "./pairing.ts";
import { Quotas } from "./quotas.ts";
import { type RecoveryHost, readSaved, restore } from "./recovery.ts";
import { PUBLIC_ROOM, Room, type RoomSpec } from "./room.ts";
import { RoomSpecs } from "./room-specs.ts";
import { RoomSeat } from "./seat.ts";
import type { InRoom, Phase } from "./seat-phase.ts";
import { makeSecret, secretRandom } from "./secrets.ts";
import type { Services } from "./services.ts";
import { ALL_SHARDS, Holdings, shardOf } from "./shards.ts";
import { TournamentDirectory } from "./tournaments/directory.ts";
import type { ScheduleHost } from "./tournaments/schedule-pairing.ts";

export interface HubOptions extends Pick<Services, "excuse"> {
  readonly journal: Journal;
  readonly limits: Limits;
  readonly log: Logger;
  /** Rooms with their own rules. Any other name is a classic room. */
  readonly rooms: readonly RoomSpec[];
  /** What `vs` may name. */
  readonly strategies: readonly string[];
  /** Whether other hubs use the same journal. This one then holds no shard until it recovers it. */
  readonly isShared?: boolean;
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
   * Brings back the tournaments, live matches and seats of these shards, or of all. Nothing of theirs may be in memory,
   * and the adapters must already be listening to `unclaimedSeats`.
   */
  recover(shards?: readonly number[]): Promise<void>;
  readonly holdings: Pick<Holdings, "has" | "size">;
  /** For each shard that is in use. */
  costsOfMoving(): Map<number, MoveCost>;
  /** Lets go of these shards at once. Once it resolves, the journal has all of them and another hub may recover them. */
  handOver(shards: readonly number[]): Promise<void>;
  /** Asks the journal whether this hub still holds its shards. Until the answer, nothing is told and no clock runs out. */
  confirm(): Promise<void>;
  /** From here on no match starts. */
  drain(): void;
  isDraining(): boolean;
  /** How many live matches a restart just now would cut short. */
  matchesAtRisk(): number;
  /** Ends the matches that could not go on after a restart, and says whether the last commit succeeded. */
  stop(): Promise<boolean>;
}

/** The hub is where the protocols meet. It gives out seats and pairs them at tables, and never touches a socket. */
export function openHub({ journal, limits, log, rooms, strategies, isShared, excuse }: HubOptions): HubControl {
  const commits = new GroupCommit(journal, (err) => log.error({ err }, "an answer failed"));
  const unclaimed = new Subject<Seat>();
  const refusals = new Subject<{ protocol: string; code: string }>();
  const seats = new Set<RoomSeat>();
  const seatsById = new Map<string, RoomSeat>();
  const holdings = new Holdings();
  if (!isShared) holdings.add(ALL_SHARDS);
  let arrivals = 0;

  const host: RecoveryHost & ScheduleHost & OperatorHost & HandOverHost & AdmissionHost & { isDraining: boolean } = {
    journal,
    limits,
    strategies,
    commits,
    quotas: new Quotas(limits, journal),
    isDraining: false,
    excuse,
    holdings,
    handOvers: new Subject<(room: string) => boolean>(),
    tables: new Map(),
    rooms: new Map(),
    seats,
    seatsById,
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
    // Spectators can keep a tournament's room open while the tournament leaves memory, so link the two anew.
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
    const fleet = randomFleet(rules, secretRandom);
    const origin = { id: makeSecret(), room, protocol: "bot", rules, fleet, ...who } as const;
    const bot = new RoomSeat(host, origin, { name: "waiting", ...waitIn(room, strategy) });
    commits.afterCommit(() => unclaimed.next(bot));
    return bot;
  }

  const hub: Hub = {
    limits,
    log,
    holdUps: commits,
    matches: readMatches(host),
    tournaments,
    unclaimedSeats: unclaimed.asObservable(),
    matchesInCommit: () => commits.latestSize,
    rulesOf: (room) => roomSpecs.of(room).rules,
    checkHeld: (room) => holdings.check(room),
    async findRoom({ room = PUBLIC_ROOM, tournament }) {
      if (tournament === undefined) return checkRoomName(room, limits) ?? accept(room);
      return room === PUBLIC_ROOM
        ? tournaments.roomOf(tournament)
        : refuse("bad-request", "ask for a room or for a tournament, not both");
    },
    ...makeAdmission(host, tournaments),
    seat: (id) => seatsById.get(id),
    readFinishedSeat: (id) => readFinishedSeat(host, id),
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
    async recover(shards = ALL_SHARDS) {
      await roomSpecs.recover(new Set(shards));
      const directors = await tournaments.recover(new Set(shards));
      const saved = await readSaved(journal, shards);
      holdings.add(shards);
      for (const seat of restore(host, saved)) {
        const hadMatch = seat.hasMatch;
        unclaimed.next(seat);
        if (hadMatch) seat.showMatch();
      }
      for (const { pairing } of directors) pairing.review();
      await commits.whenDurable(undefined);
    },
    holdings,
    costsOfMoving: () => costsOfMoving(host),
    handOver(shards) {
      const leaving = new Set(shards);
      const isLeaving = (room: string): boolean => leaving.has(shardOf(room));
      holdings.remove(shards);
      handOver(host, isLeaving);
      tournaments.handOver(isLeaving);
      return commits.whenDurable(undefined);
    },
    confirm: () => commits.whenDurable(undefined),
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
