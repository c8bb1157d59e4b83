import type { Fleet, MatchEvent, MatchSummary, Pair, Player, Protocol } from "@battleship/core";

/** Events in order, as one commit made them durable or one read gave them. */
export type Batch = readonly MatchEvent[];

/** What is kept of a match beside its events. The room and the fleets are private. */
export interface MatchRecord {
  readonly room: string;
  readonly fleets: Pair<Fleet | null>;
  readonly summary: MatchSummary;
}

/** A seat that can outlive the process. All of it is private. */
export interface SeatRecord {
  /** A hash of the secret that opens the seat. */
  readonly id: string;
  readonly room: string;
  readonly name: string;
  readonly protocol: Protocol;
  readonly address?: string | undefined;
  readonly told?: Player | undefined;
  readonly fleet: Fleet | null;
  /** The adapter's own, as JSON. */
  readonly notes?: unknown;
  readonly match?: string | undefined;
  readonly player?: Player | undefined;
}

export interface SeatChange {
  readonly record: SeatRecord;
  /** A retired seat is not loaded at start-up, but can be looked up for as long as its match is kept. */
  readonly state: "active" | "retired" | "gone";
}

export interface Changes {
  /** The matches that started or ended. */
  readonly matches: readonly MatchRecord[];
  /** One batch a match. */
  readonly batches: readonly Batch[];
  readonly seats: readonly SeatChange[];
}

export interface MatchQuery {
  readonly room: string;
  readonly status?: MatchSummary["status"] | undefined;
  readonly limit: number;
  /** The id of a match: only older ones are listed. */
  readonly cursor?: string | undefined;
}

export interface Journal {
  /** All of it is on disk when this returns, or none of it and it throws. */
  commit(changes: Changes): void;
  liveMatches(): MatchRecord[];
  activeSeats(): SeatRecord[];
  match(id: string): MatchRecord | undefined;
  seat(id: string): SeatRecord | undefined;
  /** Newest first. */
  list(query: MatchQuery): MatchSummary[];
  /** The events after `seq`, a page at a time. A page never ends inside one commit's batch. */
  events(match: string, after: number): Iterable<Batch>;
}
