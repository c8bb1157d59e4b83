import type { ChatLine, Pair, Player, Rules } from "@battleship/core";
import { Subject } from "rxjs";
import type { Allowances, Guest } from "./guest.ts";
import type { Batch } from "./journal.ts";
import type { Seat } from "./seat.ts";

export const PUBLIC_ROOM = "";

export interface RoomSpec {
  readonly name: string;
  readonly rules: Rules;
  /** A strategy that every player here faces. */
  readonly vs?: string | undefined;
}

/** Pairs ready seats in order. It shares no state with any other room. */
export class Room {
  readonly name: string;
  readonly rules: Rules;
  readonly vs: string | undefined;
  /** All that its matches did in one turn of the event loop. */
  readonly events = new Subject<Batch>();
  openTables = 0;
  allowances: Allowances;
  /** Unpaired seats, and observers of the next match. Most rooms have none for most of their life. */
  #waiting: Set<Guest> | undefined;
  #unpaired = 0;
  #ready: Seat | undefined;

  constructor({ name, rules, vs }: RoomSpec) {
    this.name = name;
    this.rules = rules;
    this.vs = vs;
  }

  get isEmpty(): boolean {
    return !this.#waiting && this.openTables === 0 && !this.events.observed;
  }

  /** The number that the next seat will have, if all before it get ready. */
  get nextPlayer(): Player {
    return this.#unpaired % 2 === 0 ? 1 : 2;
  }

  add(guest: Guest): void {
    this.#waiting = (this.#waiting ?? new Set()).add(guest);
    if (guest.seeksOpponent) this.#unpaired++;
  }

  remove(guest: Guest): void {
    if (this.#waiting?.delete(guest) && guest.seeksOpponent) this.#unpaired--;
    if (this.#waiting?.size === 0) {
      this.#waiting = undefined;
      this.allowances = undefined;
    }
    if (this.#ready === guest) this.#ready = undefined;
  }

  observers(): Guest[] {
    return [...(this.#waiting ?? [])].filter((guest) => guest.role === "observer");
  }

  /** Gives the two players in order if another seat was ready, or else keeps this one for the next. */
  pair(seat: Seat): Pair<Seat> | undefined {
    const other = this.#ready;
    this.#ready = other ? undefined : seat;
    if (!other) return undefined;
    const [earlier, later] = other.arrival < seat.arrival ? [other, seat] : [seat, other];
    const honoursNumbers = earlier.told !== later.told && (earlier.told === 2 || later.told === 1);
    return honoursNumbers ? [later, earlier] : [earlier, later];
  }

  /** Chat before a match reaches everyone who waits, and is not kept. */
  announce(line: ChatLine): void {
    for (const guest of this.#waiting ?? []) guest.occupant.overheard?.(line);
  }
}
