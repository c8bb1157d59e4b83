// The hub lists seats for the operator in this shape, and the typed client hands the same shape to its callers.
import type { Protocol } from "./events.ts";

/** Where a seat or a match is. In a tournament, `room` is the tournament's name and `tournament` is its id. */
export interface AdminLocation {
  readonly room: string;
  readonly tournament: string | null;
}

export interface AdminSeat extends AdminLocation {
  /** Identifies the seat to `kick` until the gateway restarts. Unlike a seat's URL, it lets nobody play. */
  readonly handle: string;
  readonly name: string;
  /** A house bot has none. */
  readonly address: string | null;
  readonly protocol: Protocol;
  /** `placing`, `waiting`, `playing`, or `away` for a player who may come back. */
  readonly phase: string;
  readonly match: string | null;
}
