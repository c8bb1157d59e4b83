import {
  type Command,
  decide,
  type Fleet,
  foldEvent,
  type Match,
  type MatchView,
  opponentOf,
  type Pair,
  type Player,
  type Refusal,
  type Rejection,
} from "@battleship/core";
import { Subject } from "rxjs";
import type { Allowances } from "./guest.ts";
import type { Hub } from "./hub.ts";
import type { Batch } from "./journal.ts";
import type { Room } from "./room.ts";
import type { Seat } from "./seat.ts";

/** A match in play: its state, its two seats, its clock and its subject. */
export class Table implements Match {
  readonly view: MatchView;
  readonly fleets: Pair<Fleet | null>;
  readonly room: Room;
  /** Durable events, a commit at a time. It completes when chat closes, shortly after the end. */
  readonly events = new Subject<Batch>();
  allowances: Allowances;
  /** The last event that the subject has emitted. The view may be ahead of it. */
  published = 0;
  readonly #hub: Hub;
  #seats: readonly Seat[] = [];
  /** Times the turn, and after the end the chat. A table without one is closed, or was only read from the journal. */
  #clock: NodeJS.Timeout | undefined;

  constructor(hub: Hub, room: Room, { view, fleets }: Match) {
    this.#hub = hub;
    this.room = room;
    this.view = view;
    this.fleets = fleets;
  }

  get isClosed(): boolean {
    return this.#clock === undefined;
  }

  /** Whether the match can go on in another process. */
  get canOutliveProcess(): boolean {
    return !this.view.aimed && this.#seats.filter((seat) => seat.id !== undefined).length === 2;
  }

  open(seats: readonly Seat[]): void {
    this.#seats = seats;
    this.#clock = setTimeout(() => this.#timeOut(), this.#hub.limits.turnMs).unref();
    this.room.openTables++;
    this.#hub.tables.set(this.view.id, this);
  }

  seatOf(player: Player): Seat | undefined {
    return this.#seats.find((seat) => seat.player === player);
  }

  /** The one way in: decide, fold, hand to the ledger, then play any shot that was held for the new turn. */
  run(command: Command): Refusal<Rejection> | undefined {
    const decided = decide(this, command, Date.now());
    if (!decided.ok) return decided;
    const events = decided.value;
    for (const event of events) foldEvent(this.view, event);
    this.#hub.ledger.addEvents(this, events);
    if (command.type === "chat") return undefined;

    for (const seat of this.#seats) seat.settle(events);
    if (this.view.ended) {
      clearTimeout(this.#clock);
      this.#clock = setTimeout(() => this.#close(), this.#hub.limits.afterglowMs).unref();
    } else {
      this.#clock?.refresh();
      this.seatOf(this.view.turn)?.playHeld();
    }
    return undefined;
  }

  abort(detail: string): void {
    this.run({ type: "end", winner: null, reason: "aborted", detail });
  }

  publish(batch: Batch): void {
    this.published += batch.length;
    this.events.next(batch);
  }

  #timeOut(): void {
    const { aimed, turn } = this.view;
    const seconds = this.#hub.limits.turnMs / 1000;
    if (aimed) this.seatOf(opponentOf(turn))?.forfeit("timeout", `Its server took no shot within ${seconds} s.`);
    else this.seatOf(turn)?.forfeit("timeout", `No shot within ${seconds} s.`);
  }

  #close(): void {
    this.#clock = undefined;
    this.#hub.ledger.whenDurable(() => {
      this.room.openTables--;
      this.#hub.tables.delete(this.view.id);
      this.events.complete();
      this.#hub.tidy(this.room);
    });
  }
}
