// All that an adapter can see of the hub.
//
// Nothing here runs ahead of the journal: every callback, Observable and promise tells only what is on disk.
// Callbacks come in the order in which things happened, and never from inside a command.
import type {
  Cell,
  ChatLine,
  Contestant,
  Fleet,
  MatchSummary,
  MatchView,
  Outcome,
  Pair,
  Player,
  Protocol,
  Refusal,
  Rejection,
  Result,
  Rules,
  Shot,
} from "@battleship/core";
import type { HoldUps } from "@battleship/sockets";
import type { Logger } from "pino";
import type { Observable } from "rxjs";
import type { Batch, MatchQuery } from "./journal.ts";
import type { Limits } from "./limits.ts";
import type { Tournaments } from "./tournaments/face.ts";

export type EntryRefusal =
  | "name-too-long"
  | "name-reserved"
  | "unknown-strategy"
  | "too-many-seats"
  | "address-budget"
  | "disk-full"
  | "unknown-entry"
  | "nothing-owed"
  | "no-owner"
  | "stopping";
export type ChatRefusal = "ended" | "chat-rate" | "chat-allowance" | "address-budget" | "disk-full";
export type ShotRefusal = Rejection | "already-held" | "no-opponent" | "withdrawn" | "stopping";
export type ForfeitReason = "resigned" | "disconnected" | "timeout" | "foul";

/** Why a connection ended: by its client's doing, or because a gateway stopped or was lost. */
export type AbsenceCause = "dropped" | "restart";

export interface Hub {
  readonly limits: Limits;
  readonly log: Logger;
  /** For an adapter's own clocks, which must not run out while the journal is away. */
  readonly holdUps: HoldUps;
  readonly matches: Matches;
  readonly tournaments: Tournaments;
  /** Seats that no client has just asked for: recovered ones and house bots. Their adapter takes them up here. */
  readonly unclaimedSeats: Observable<Seat>;
  /** How many matches shared the latest commit, which shows how busy the gateway is. */
  matchesInCommit(): number;
  rulesOf(room: string): Rules;
  /** The room that is meant by its own name or by a tournament's id. With neither, the public one. */
  findRoom(where: {
    readonly room?: string | undefined;
    readonly tournament?: string | undefined;
  }): Promise<Result<string, "name-too-long" | "name-reserved" | "bad-request" | "not-found">>;
  /** Refuses a room that another gateway holds, or none. What is live can be seen only where it is held. */
  checkHeld(room: string): Refusal<"no-owner"> | undefined;
  /** Gives a seat, which is paired once it is placed and present. */
  sit(request: SeatRequest): Result<Seat, EntryRefusal>;
  /** Gives a guest who will watch the next match that starts in the room. */
  observe(request: GuestRequest): Result<Guest, EntryRefusal>;
  /** The seat with this id, if it is in memory. */
  seat(id: string): Seat | undefined;
  /** Reads a seat whose match is over from the journal. It refuses one that is in use at another gateway. */
  readFinishedSeat(id: string): Promise<Result<SeatView | undefined, "no-owner">>;
  /** Gives up a seat by its id, in memory or not. */
  forgetSeat(id: string): Promise<void>;
  /** Adapters report here what they turn down, for the metrics. */
  countRefusal(protocol: string, code: string): void;
}

export interface GuestRequest {
  readonly room: string;
  readonly name: string;
  /** An entry code, which a name can be too. It decides the room, the name and the opponents. */
  readonly entry?: string | undefined;
  readonly address?: string | undefined;
}

export interface SeatRequest extends GuestRequest {
  readonly protocol: Protocol;
  /** The hash of a secret that opens the seat again. A seat with none dies with the process. */
  readonly id?: string | undefined;
  /** A house bot to play at once. A room's own bot outweighs it. */
  readonly vs?: string | undefined;
  /** Seats that share this text never meet. */
  readonly group?: string | undefined;
  /** For a protocol that numbers a player before there is an opponent: that number, or "next" to be given one. */
  readonly told?: Player | "next" | undefined;
  /** The adapter's own JSON, which is kept with the seat. */
  readonly notes?: unknown;
}

/** The adapter's side of a guest. */
export interface Occupant {
  /** The fleet is accepted. */
  placed?(): void;
  /** Subscribe to `events` within this call, and they follow `past` with no gap. */
  seated?(seating: Seating): void;
  /** Chat that is not part of a match: what is said in the room before it, and what `tell` was given. */
  overheard?(lines: readonly ChatLine[]): void;
  /** The seat has been taken away. */
  dismissed?(cause: string): void;
  /** The room has gone to another gateway, where the seat is as after a restart. */
  moved?(): void;
}

/** A guest's place at one match. */
export interface Seating {
  readonly rules: Rules;
  /** Read it when it is needed, since the operator can remove a name. */
  readonly match: { readonly players: Pair<Contestant> };
  /** An observer has none. */
  readonly player: Player | undefined;
  /** What happened before, for a player who comes back or was recovered. */
  readonly past: Span | undefined;
  /** Whether `past` has the ending. */
  readonly isOver: boolean;
  /** A commit at a time. It completes when chat closes, shortly after the end. */
  readonly events: Observable<Batch>;
}

/** Someone in a room: an observer, or a player. */
export interface Guest {
  readonly name: string;
  readonly address: string | undefined;
  occupant: Occupant;
  say(text: string): Promise<Refusal<ChatRefusal> | undefined>;
  /** Gives this guest alone a line, after all that it is already due to hear. */
  tell(line: ChatLine): void;
  /** Goes for good. A player forfeits a live match. */
  leave(reason?: "resigned" | "disconnected", detail?: string): Promise<void>;
}

export interface Seat extends Guest {
  readonly id: string | undefined;
  readonly protocol: Protocol;
  readonly rules: Rules;
  readonly told: Player | undefined;
  readonly notes: unknown;
  /** Its number in a tournament, if it was taken with an entry code. */
  readonly entrant: number | undefined;
  /** Whether it has had an opponent. It says nothing of how the match stands. */
  readonly hasMatch: boolean;
  /** False once it has been given up, taken away, retired or moved, even before its occupant is told. */
  readonly isInUse: boolean;
  readonly isHolding: boolean;
  /** Whether its player would most likely not come back to a match after losing its connection. */
  readonly isAtRisk: boolean;
  /**
   * With null, the player keeps the fleet, and the adapter answers each `aimed` event with `report`.
   * An entrant's seat may now take over that entrant's live match, and is then `seated` with a past.
   */
  place(fleet: Fleet | null): Refusal<"bad-fleet"> | undefined;
  /** A waiting seat meets another player only while it is present. A new seat is not. */
  setPresent(isPresent: boolean): void;
  keepNotes(notes: unknown): void;
  /** Fires on this player's turn. Gives true if the shot has to be held until then. */
  fire(order: Order): boolean;
  /** Takes a shot back if it is still held. */
  withdraw(order: Order): void;
  report(claim: Outcome): void;
  read(): Promise<SeatView>;
  /** Loses a live match and keeps the seat. Resolves to false if there was none to lose. */
  forfeit(reason: ForfeitReason, detail?: string): Promise<boolean>;
  /** Ends a live match with no winner. */
  abort(detail: string): void;
  /** The player's connection is gone. Without `comeBack` in the resume time, the seat is given up. */
  stepAway(cause: AbsenceCause): void;
  /** Hands the seat to a player who has shown its fleet, who is then `placed` and `seated` again. */
  comeBack(fleet: Fleet, occupant: Occupant): "resumed" | "other-fleet" | "match-over";
  /** Gives the seat up and tells its occupant why. */
  dismiss(cause: string): void;
  /** Leaves memory once the match is over. `readFinishedSeat` can still read it. */
  retire(): void;
}

/** A shot that a player wants fired, now or when the turn comes. */
export interface Order {
  readonly cell: Cell;
  /** Whether a repeated or off-board shot uses up the turn or is refused. */
  readonly ifBad: "waste" | "refuse";
  /** Called at most once. */
  answer?(answer: ShotAnswer): void;
}

/** With a refusal, `earlier` is what this player's shot at that cell did before. */
export type ShotAnswer =
  { readonly ok: true; readonly value: Shot } | (Refusal<ShotRefusal> & { readonly earlier?: Shot | undefined });

/** What a seat's owner may know, as plain data that later play does not change. */
export interface SeatView {
  readonly name: string;
  readonly protocol: Protocol;
  readonly notes: unknown;
  readonly fleet: Fleet | null;
  readonly isHolding: boolean;
  readonly match?: { readonly view: MatchView; readonly player: Player } | undefined;
  /** Only while the match is live. */
  readonly clock?: TurnClock | undefined;
}

export interface TurnClock {
  readonly turnMs: number;
  /** Of the turn that is running, whoever's it is. */
  readonly leftMs: number;
}

/** The events of one match from just after one `seq` up to another. */
export interface Span {
  readonly match: string;
  readonly after: number;
  readonly until: number;
}

/** Subscribe to `live` at once, and it follows `past` with no gap and no repeat. */
export interface Watch {
  readonly past: readonly Span[];
  readonly live: Observable<Batch>;
}

/** A match whose past has been changed. */
export interface Redacted {
  readonly match: string;
  readonly room: string;
}

/** Matches, live and finished, for those who do not play in them. */
export interface Matches {
  /** Whoever has shown events of such a match should read them again. */
  readonly redactions: Observable<Redacted>;
  /** Tells which rooms have just gone to another gateway. Nothing more of them comes here. */
  readonly handOvers: Observable<(room: string) => boolean>;
  /** `next` is the cursor of the following page, if there is one. */
  list(query: MatchQuery): Promise<Result<{ matches: MatchSummary[]; next: string | null }, "bad-request">>;
  /** Where a match is, and whether it can still get events. */
  find(id: string): Promise<{ readonly room: string; readonly isOpen: boolean } | undefined>;
  summary(id: string): Promise<Result<MatchSummary, "no-owner"> | undefined>;
  fleets(id: string): Promise<Pair<Fleet | null> | undefined>;
  /** For a match that does not exist, it gives no events. */
  watchMatch(id: string, after: number): Watch;
  watchRoom(room: string): Watch;
  /** The first page of a span, or none if nothing is left of it. */
  firstPage(span: Span): Promise<Batch>;
  /** Every page of a span. Each is read only when it is asked for. */
  pages(span: Span): AsyncIterable<Batch>;
}
