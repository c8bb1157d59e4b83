import {
  accept,
  CLASSIC,
  foldEvent,
  type Pair,
  type Refusal,
  type Result,
  type Rules,
  randomFleet,
  refuse,
  startMatch,
} from "@battleship/core";
import type { Logger } from "pino";
import { Subject } from "rxjs";
import { Guest } from "./guest.ts";
import type { Journal } from "./journal.ts";
import { Ledger } from "./ledger.ts";
import type { Limits } from "./limits.ts";
import { SeatRegister } from "./register.ts";
import { Room, type RoomSpec } from "./room.ts";
import { Seat, type SeatRequest } from "./seat.ts";
import { makeSecret, secretRandom } from "./secrets.ts";
import { Table } from "./table.ts";

export interface HubOptions {
  readonly journal: Journal;
  readonly limits: Limits;
  readonly log: Logger;
  /** Rooms with their own rules. Any other name is a classic room. */
  readonly rooms: readonly RoomSpec[];
  /** What `vs` may name. */
  readonly strategies: readonly string[];
}

export type EntryRefusal = "name-too-long" | "unknown-strategy" | "too-many-seats";

/** Where the protocols meet: it gives out seats, pairs them at tables, and knows nothing of any wire. */
export class Hub {
  readonly journal: Journal;
  readonly limits: Limits;
  readonly log: Logger;
  readonly ledger: Ledger;
  readonly seats: SeatRegister;
  readonly tables = new Map<string, Table>();
  /** Seats that no client asked for just now: recovered ones and bots. Their adapter takes them up here. */
  readonly unattended = new Subject<Seat>();
  /** Adapters report here what they turn down. */
  readonly refusals = new Subject<{ readonly protocol: string; readonly code: string }>();
  readonly #specs: Map<string, RoomSpec>;
  readonly #strategies: readonly string[];
  readonly #rooms = new Map<string, Room>();
  #arrivals = 0;

  constructor({ journal, limits, log, rooms, strategies }: HubOptions) {
    this.journal = journal;
    this.limits = limits;
    this.log = log;
    this.ledger = new Ledger(journal, (err) => log.error({ err }, "an answer failed"));
    this.seats = new SeatRegister(limits.seatsAnAddress);
    this.#specs = new Map(rooms.map((spec) => [spec.name, spec]));
    this.#strategies = strategies;
  }

  rulesOf(room: string): Rules {
    return this.#specs.get(room)?.rules ?? CLASSIC;
  }

  /** Makes the room if need be. Call `tidy` on leaving it. */
  openRoom(name: string): Room {
    const room = this.#rooms.get(name) ?? new Room(this.#specs.get(name) ?? { name, rules: CLASSIC });
    this.#rooms.set(name, room);
    return room;
  }

  tidy(room: Room): void {
    if (room.isEmpty && this.#rooms.get(room.name) === room) this.#rooms.delete(room.name);
  }

  checkNames(room: string, name = ""): Refusal<"name-too-long"> | undefined {
    const { nameBytes } = this.limits;
    const tooLong = Buffer.byteLength(name) > nameBytes ? "name" : Buffer.byteLength(room) > nameBytes && "room name";
    return tooLong ? refuse("name-too-long", `the ${tooLong} is longer than ${nameBytes} bytes`) : undefined;
  }

  /** Gives a seat that is not ready until its fleet is placed. */
  sit(request: SeatRequest, isToldNumber = false): Result<Seat, EntryRefusal> {
    if (request.vs !== undefined && !this.#strategies.includes(request.vs)) {
      return refuse("unknown-strategy", `vs must be one of ${this.#strategies.join(", ")}`);
    }
    const refusal = this.checkNames(request.room, request.name) ?? this.seats.makeRoomFor(request.address);
    if (refusal) return refusal;
    const seat = this.addSeat(request);
    if (isToldNumber) seat.told = seat.seeksOpponent ? seat.room.nextPlayer : 1;
    seat.room.add(seat);
    return accept(seat);
  }

  observe(room: string, name: string): Result<Guest, EntryRefusal> {
    const refusal = this.checkNames(room, name);
    if (refusal) return refusal;
    const observer = new Guest(this, this.openRoom(room), name);
    observer.room.add(observer);
    return accept(observer);
  }

  addSeat(request: SeatRequest): Seat {
    const seat = new Seat(this, this.openRoom(request.room), request, this.#arrivals++);
    this.seats.add(seat);
    return seat;
  }

  ready(seat: Seat): void {
    const pair = seat.vs === undefined ? seat.room.pair(seat) : ([seat, this.#seatBot(seat.room, seat.vs)] as const);
    if (pair) this.#start(seat.room, pair);
  }

  /** Ends the matches that could not go on after a restart, and says whether the last commit succeeded. */
  stop(): boolean {
    const stopping = refuse("stopping", "the gateway is stopping; the shot was not fired, so send it again later");
    for (const seat of this.seats) seat.dropHeld(stopping);
    for (const table of this.tables.values()) if (!table.canOutliveProcess) table.abort("The gateway stopped.");
    return this.ledger.close();
  }

  #seatBot(room: Room, strategy: string): Seat {
    const bot = this.addSeat({ id: makeSecret(), room: room.name, name: strategy, protocol: "bot" });
    bot.fleet = randomFleet(room.rules, secretRandom);
    this.unattended.next(bot);
    return bot;
  }

  #start(room: Room, seats: Pair<Seat>): void {
    const [first, second] = seats;
    const started = startMatch(makeSecret(), room.rules, seats, Date.now());
    const fleets = [first.fleet ?? null, second.fleet ?? null] as const;
    const table = new Table(this, room, { view: foldEvent(undefined, started), fleets });
    table.open(seats);
    first.sitAt(table, 1);
    second.sitAt(table, 2);
    this.ledger.addEvents(table, [started]);
    for (const guest of [...seats, ...room.observers()]) {
      room.remove(guest);
      guest.table = table;
      guest.occupant.seated?.(table);
    }
    for (const seat of seats) seat.save();
    first.playHeld();
  }
}
