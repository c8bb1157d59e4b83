import { type Refusal, refuse } from "@battleship/core";
import { isLoopback } from "@battleship/sockets";
import type { Seat } from "./seat.ts";

/** The seats in memory, by id and by address. */
export class SeatRegister {
  readonly #seatsAnAddress: number;
  readonly #all = new Set<Seat>();
  readonly #byId = new Map<string, Seat>();
  readonly #byAddress = new Map<string, Set<Seat>>();

  constructor(seatsAnAddress: number) {
    this.#seatsAnAddress = seatsAnAddress;
  }

  [Symbol.iterator](): Iterator<Seat> {
    return this.#all.values();
  }

  has(seat: Seat): boolean {
    return this.#all.has(seat);
  }

  get(id: string): Seat | undefined {
    return this.#byId.get(id);
  }

  /** Finished seats give way, oldest first, so that the limit never stops someone who plays match after match. */
  makeRoomFor(address: string | undefined): Refusal<"too-many-seats"> | undefined {
    const seats = address === undefined ? undefined : this.#byAddress.get(address);
    if (!seats || seats.size < this.#seatsAnAddress) return undefined;
    const finished = [...seats].find((seat) => seat.table?.view.ended);
    if (!finished) {
      return refuse("too-many-seats", `one address may hold ${this.#seatsAnAddress} seats; give one up first`);
    }
    finished.occupant.dismissed?.("a newer seat took this one's place");
    finished.retire();
    return undefined;
  }

  add(seat: Seat): void {
    const { id, address } = seat;
    this.#all.add(seat);
    if (id !== undefined) this.#byId.set(id, seat);
    if (address === undefined || isLoopback(address)) return;
    this.#byAddress.set(address, (this.#byAddress.get(address) ?? new Set<Seat>()).add(seat));
  }

  /** Gives false if it had already gone. */
  remove(seat: Seat): boolean {
    const { id, address = "" } = seat;
    if (!this.#all.delete(seat)) return false;
    if (id !== undefined) this.#byId.delete(id);
    const seats = this.#byAddress.get(address);
    if (seats?.delete(seat) && seats.size === 0) this.#byAddress.delete(address);
    return true;
  }
}
