// All that an adapter can see of the hub.
//
// An adapter is the code for one protocol. Every callback, Observable and promise here tells only what is already on
// disk, so an adapter cannot answer too early. Callbacks come in the order in which things happened, and always after
// the command that caused them has returned.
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
import type { Tournaments } from "./tournaments/contract.ts";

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
  /** Pass this to an adapter's own `Deadline`s, so that they do not run out while a commit is held up. */
  readonly holdUps: HoldUps;
  readonly matches: Matches;
  readonly tournaments: Tournaments;
  /** Seats that the hub made by itself: those recovered after a restart, and house bots. Each adapter takes its own. */
  readonly unclaimedSeats: Observable<Seat>;
  /** How many matches shared the latest commit, which shows how busy the gateway is. */
  matchesInCommit(): number;
  rulesOf(room: string): Rules;
  /** Gives the room with this name, or the room of this tournament. With neither, it gives the public room. */
  findRoom(where: {
    readonly room?: string | undefined;
    readonly tournament?: string | undefined;
  }): Promise<Result<string, "name-too-long" | "name-reserved" | "bad-request" | "not-found">>;
  /** Refuses a room that this gateway does not hold. Live matches can be seen only at the gateway that holds them. */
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
  /** A tournament's entry code, which may also be given as `name`. It decides the room, the name and the opponents. */
  readonly entry?: string | undefined;
  readonly address?: string | undefined;
}

export interface SeatRequest extends GuestRequest {
  readonly protocol: Protocol;
  /** The hash of a secret that opens the seat again. A seat with none dies with the process. */
  readonly id?: string | undefined;
  /** A house bot to play at once. If the room has a bot of its own, that one is used instead. */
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
  /** The events from before this guest was seated. Only a player who comes back or was recovered has any. */
  readonly past: Span | undefined;
  /** Whether `past` has the ending. */
  readonly isOver: boolean;
  /** The match's new events, one batch for each commit. It completes when chat closes, shortly after the end. */
  readonly events: Observable<Batch>;
}

/** Someone in a room: an observer, or a player. */
export interface Guest {
  readonly name: string;
  readonly address: string | undefined;
  occupant: Occupant;
  say(text: string): Promise<Refusal<ChatRefusal> | undefined>;
  /** Sends a line to this guest alone. It arrives after everything that is already on its way to the guest. */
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
  /** Whether it has been paired. It stays true after the match has ended. */
  readonly hasMatch: boolean;
  /** False once it has been given up, taken away, retired or moved, even before its occupant is told. */
  readonly isInUse: boolean;
  readonly isHolding: boolean;
  /** Whether its player would most likely not come back to a match after losing its connection. */
  readonly isAtRisk: boolean;
  /**
   * Places the fleet. Null means that the player's own server keeps it, and the adapter then answers each `aimed`
   * event with `report`. If an entrant already has a live match, this seat may take it over and be `seated` at once.
   */
  place(fleet: Fleet | null): Refusal<"bad-fleet"> | undefined;
  /** A waiting seat is paired with another player only while it is present. A new seat starts as not present. */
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
  /** Tells of each match that the operator has redacted. Whoever has shown its events should read them again. */
  readonly redactions: Observable<Redacted>;
  /** Gives a test for the rooms that have just moved to another gateway. No more of their events arrive here. */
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
