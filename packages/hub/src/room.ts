import {
  type Contestant,
  type Fleet,
  foldEvent,
  type Pair,
  type Player,
  type Rules,
  startMatch,
} from "@battleship/core";
import { filter, map, Observable, Subject } from "rxjs";
import type { Span, Watch } from "./contract.ts";
import type { Batch, RoomRecord } from "./journal.ts";
import { Lobby, type Waiter } from "./lobby.ts";
import type { Candidate } from "./pairing.ts";
import { makeSecret } from "./secrets.ts";
import type { Services } from "./services.ts";
import { Table, type TableHost } from "./table.ts";

export const PUBLIC_ROOM = "";

/** A tournament, as its room sees it. It is called before the commit, so its results are saved together with the match. */
export interface Organiser {
  matchStarted(table: Table): void;
  matchEnded(table: Table): void;
}

export interface RoomSpec extends RoomRecord {
  readonly organiser?: Organiser;
}

/** A seat, as its room sees it. */
export interface RoomPlayer extends Candidate, Contestant {
  readonly fleet: Fleet | null;
  sitAt(table: Table, player: Player): void;
}

/** The hub, as its rooms see it. */
export interface RoomHost extends Services {
  /** The tables of all rooms, by match. */
  readonly tables: Map<string, Table>;
  /** The rooms in use. A room takes itself out when nothing is left in it. */
  readonly rooms: Map<string, Room>;
}

/** Where guests wait, matches start and spectators watch. It shares no state with any other room. */
export class Room implements TableHost {
  readonly services: RoomHost;
  #spec: RoomSpec;
  // Most rooms have nobody waiting or watching for most of their life, so these are made when they are needed.
  #lobby: Lobby<RoomPlayer> | undefined;
  #events: Subject<Batch> | undefined;
  #tables: readonly Table[] = [];
  /** What is on its way to the spectators. */
  #unrelayed: Batch[] | undefined;

  constructor(services: RoomHost, spec: RoomSpec) {
    this.services = services;
    this.#spec = spec;
  }

  get name(): string {
    return this.#spec.name;
  }

  get rules(): Rules {
    return this.#spec.rules;
  }

  get vs(): string | undefined {
    return this.#spec.vs;
  }

  get turnMs(): number {
    const { turnTimeout } = this.#spec;
    return turnTimeout === undefined ? this.services.limits.turnMs : Math.round(turnTimeout * 1000);
  }

  get organiser(): Organiser | undefined {
    return this.#spec.organiser;
  }

  get lobby(): Lobby<RoomPlayer> {
    this.#lobby ??= new Lobby(this.services.commits);
    return this.#lobby;
  }

  /** The matches that start from now on go by this spec. */
  follow(spec: RoomSpec): void {
    this.#spec = spec;
  }

  get hasObservers(): boolean {
    return (this.#lobby?.observers.length ?? 0) > 0 || this.#tables.some(({ observers }) => observers > 0);
  }

  /** Call it once the room's seats have been handed over. */
  handOver(): void {
    for (const observer of this.#lobby?.observers ?? []) observer.handOver();
    for (const table of this.#tables) {
      table.handOver();
      this.services.tables.delete(table.view.id);
    }
    this.services.rooms.delete(this.name);
  }

  leaveLobby(waiter: Waiter): void {
    this.#lobby?.remove(waiter);
    if (this.#lobby?.isEmpty) this.#lobby = undefined;
    this.#closeIfEmpty();
  }

  start(seats: Pair<RoomPlayer>): void {
    const [first, second] = seats;
    const started = startMatch(makeSecret(), this.rules, seats, Date.now());
    const table = new Table(this, { view: foldEvent(undefined, started), fleets: [first.fleet, second.fleet] }, 0);
    this.addTable(table);
    first.sitAt(table, 1);
    second.sitAt(table, 2);
    this.#lobby?.sendObserversTo(table);
    this.organiser?.matchStarted(table);
    table.begin(started);
  }

  matchEnded(table: Table): void {
    this.organiser?.matchEnded(table);
  }

  addTable(table: Table): void {
    this.#tables = this.#tables.concat(table);
    this.services.tables.set(table.view.id, table);
  }

  removeTable(table: Table): void {
    this.#tables = this.#tables.filter((other) => other !== table);
    if (this.services.tables.get(table.view.id) === table) this.services.tables.delete(table.view.id);
    this.#closeIfEmpty();
  }

  /** Collects what the room's matches did in one commit, to give it to the spectators as one batch. */
  relay(batch: Batch): void {
    if (!this.#events) return;
    if (this.#unrelayed) return void this.#unrelayed.push(batch);
    this.#unrelayed = [batch];
    queueMicrotask(() => this.flushRelay());
  }

  /** The events so far of the live matches, and then everything new. */
  watch(): Watch {
    this.flushRelay();
    const past: Span[] = [];
    // A match that is over is not shown, so neither is the chat that may still follow it.
    const over = new Set<string>();
    for (const { view, isOver, past: span } of this.#tables) {
      if (isOver) over.add(view.id);
      else if (span.until > 0) past.push(span);
    }
    this.#events ??= new Subject();
    const events = this.#events;
    const all = new Observable<Batch>((subscriber) => {
      events.subscribe(subscriber);
      return () => this.#closeIfEmpty();
    });
    return { past, live: over.size === 0 ? all : withoutChatOf(over, all) };
  }

  flushRelay(): void {
    const batches = this.#unrelayed;
    this.#unrelayed = undefined;
    if (batches) this.#events?.next(batches.flat());
  }

  #closeIfEmpty(): void {
    if (!this.#events?.observed) this.#events = undefined;
    const isEmpty = !this.#lobby && !this.#events && this.#tables.length === 0;
    if (isEmpty && this.services.rooms.get(this.name) === this) this.services.rooms.delete(this.name);
  }
}

function withoutChatOf(matches: ReadonlySet<string>, events: Observable<Batch>): Observable<Batch> {
  const isShown = (event: Batch[number]): boolean => event.type !== "chat" || !matches.has(event.match);
  return events.pipe(
    // A batch that loses nothing stays the same array, so that it is still encoded once for all spectators.
    map((batch) => (batch.every(isShown) ? batch : batch.filter(isShown))),
    filter((batch) => batch.length > 0),
  );
}
