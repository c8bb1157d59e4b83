import type { Fleet, MatchEvent, MatchSummary, Pair, Player, Protocol, Redaction, Rules } from "@battleship/core";
import type { TournamentEvent, TournamentSummary } from "@battleship/tournament";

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
  readonly group?: string | undefined;
  readonly told?: Player | undefined;
  readonly fleet: Fleet | null;
  /** Whatever the adapter keeps with the seat, as JSON. */
  readonly notes?: unknown;
  readonly match?: string | undefined;
  readonly player?: Player | undefined;
  /** Its number in the tournament that its room is for. */
  readonly entrant?: number | undefined;
  /** Whether an entrant had dropped its connection, so that a later restart is no excuse for it. */
  readonly hasDropped?: boolean | undefined;
}

/** A room that is not a plain classic one. */
export interface RoomRecord {
  readonly name: string;
  readonly rules: Rules;
  /** A strategy that every player here faces. */
  readonly vs?: string | undefined;
  /** In seconds. Without it, the gateway's own limit holds. */
  readonly turnTimeout?: number | undefined;
  /** A port on which an unmodified TCP client lands in this room. */
  readonly tcpPort?: number | undefined;
}

/** A change to something other than a match's course or a seat. */
export type Edit =
  | { readonly type: "tournament"; readonly summary: TournamentSummary; readonly events: readonly TournamentEvent[] }
  /** With no spec, the room is removed. */
  | { readonly type: "room"; readonly name: string; readonly spec: RoomRecord | undefined }
  /** It changes the match's record, its events and its seats. */
  | { readonly type: "redaction"; readonly redaction: Redaction };

/** A retired seat is not recovered, but can be looked up for as long as its match is kept. */
export type SeatChange =
  | { readonly state: "active" | "retired"; readonly id: string; readonly record: SeatRecord }
  | { readonly state: "gone"; readonly id: string };

export interface Changes {
  /** The matches that started or ended. */
  readonly matches: readonly MatchRecord[];
  /** One batch a match. */
  readonly batches: readonly Batch[];
  readonly seats: readonly SeatChange[];
  /** They are made in order, after all of the above. */
  readonly edits: readonly Edit[];
}

export interface MatchQuery {
  readonly room: string;
  readonly status?: MatchSummary["status"] | undefined;
  /** With `end`, only matches that have ended are listed, the one that ended last first. */
  readonly order?: "start" | "end" | undefined;
  readonly limit: number;
  /** The id of a match: only older ones are listed. */
  readonly cursor?: string | undefined;
}

/** The live matches and the active seats of some shards, oldest first. */
export interface Unfinished {
  readonly matches: readonly MatchRecord[];
  readonly seats: readonly SeatRecord[];
}

/** Where the hub keeps what must outlive it. Reads give only what has been committed. */
export interface Journal {
  /** Resolves when all of it is on disk, or rejects with none of it there. The hub has one commit in flight. */
  commit(changes: Changes): Promise<void>;
  /** Whether the space that is left should be kept for the matches in play. */
  isNearlyFull(): boolean;
  /** False if another gateway may have taken over since the last commit. The hub then commits before it tells anything. */
  isCurrent(): boolean;
  unfinished(shards: readonly number[]): Promise<Unfinished>;
  match(id: string): Promise<MatchRecord | undefined>;
  seat(id: string): Promise<SeatRecord | undefined>;
  /** Newest first. */
  list(query: MatchQuery): Promise<MatchSummary[]>;
  /**
   * The next page of a match's events after the `seq` given, or an empty one at the end. A page is small in bytes,
   * and a winning shot is always on the same page as the ending.
   */
  events(match: string, after: number): Promise<Batch>;
  /** Deletes up to `limit` matches that ended before a time, with their seats, and says how many went. */
  prune(endedBefore: number, limit: number): Promise<number>;
  /** The rooms that were made while a gateway ran. */
  rooms(): Promise<RoomRecord[]>;
  /** Oldest first. */
  tournaments(): Promise<TournamentSummary[]>;
  tournament(id: string): Promise<TournamentSummary | undefined>;
  /** All of them, a page at a time. */
  tournamentEvents(id: string): AsyncIterable<readonly TournamentEvent[]>;
  /** The id of the tournament that once issued the code with this hash. */
  tournamentOfCode(hash: string): Promise<string | undefined>;
}
