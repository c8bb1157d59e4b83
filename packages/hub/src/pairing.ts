import type { Pair, Player } from "@battleship/core";

/** A seat, as far as choosing its opponent goes. */
export interface Candidate {
  /** Counts up as seats are taken. */
  readonly arrival: number;
  readonly group: string | undefined;
  /** The number that its protocol gave it before there was an opponent. */
  readonly told: Player | undefined;
}

/** One way of deciding who meets whom, and who fires first. */
export interface Pairing<Seat extends Candidate> {
  /** A seat has come, with no fleet yet. Gives the number that it is likely to have. */
  enter(seat: Seat): Player;
  /** The seat has its fleet. */
  placed?(seat: Seat): void;
  /** The seat has its fleet, and is or is not present just now. Gives the players in order if a match can start. */
  consider(seat: Seat, isPresent: boolean): Pair<Seat> | undefined;
  /** The seat has been paired, or has gone. */
  leave(seat: Seat): void;
}

/** First come, first served. */
export class QueuePairing<Seat extends Candidate> implements Pairing<Seat> {
  #unpaired = 0;
  /** The present seats, earliest first. Any two that can meet are paired at once, so several here share one group. */
  #ready: readonly Seat[] = [];

  enter(): Player {
    return this.#unpaired++ % 2 === 0 ? 1 : 2;
  }

  consider(seat: Seat, isPresent: boolean): Pair<Seat> | undefined {
    this.#remove(seat);
    if (!isPresent) return undefined;
    const [other] = this.#ready;
    if (other && (seat.group === undefined || seat.group !== other.group)) return inOrderOfPlay(other, seat);
    this.#ready = [...this.#ready, seat].sort((a, b) => a.arrival - b.arrival);
    return undefined;
  }

  leave(seat: Seat): void {
    this.#unpaired--;
    this.#remove(seat);
  }

  #remove(seat: Seat): void {
    if (this.#ready.includes(seat)) this.#ready = this.#ready.filter((other) => other !== seat);
  }
}

/** Whoever came first fires first, unless the numbers that the players were told say otherwise. */
function inOrderOfPlay<Seat extends Candidate>(a: Seat, b: Seat): Pair<Seat> {
  const [earlier, later] = a.arrival < b.arrival ? [a, b] : [b, a];
  const honoursNumbers = earlier.told !== later.told && (earlier.told === 2 || later.told === 1);
  return honoursNumbers ? [later, earlier] : [earlier, later];
}

/** Seats a house bot at once, whether or not the player is present. The player fires first. */
export function botPairing<Seat extends Candidate>(seatBot: () => Seat): Pairing<Seat> {
  return { enter: () => 1, consider: (seat) => [seat, seatBot()], leave: () => {} };
}
