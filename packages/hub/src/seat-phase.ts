// A seat's life. These hold at every moment:
//
// - A seat is in exactly one phase, and only `RoomSeat` changes it, by a step that `NEXT` allows.
// - It waits in a room, and counts there for pairing and chat, exactly while it is placing or waiting.
// - It counts against its address's limit until its match has ended.
// - A seat with an id is in the journal from the moment that it is placed.
// - A live match always has its seats. One is dismissed from it only when a new seat of the same entrant takes over.
// - It ends in one of three ways: its adapter gives it up (`left`), it is taken away and its adapter is told
//   (`dismissed`), or it moves to disk after its match (`retired`).
// - Until then it can be `moved`: its room goes to another gateway, which recovers it from the journal.
import type { Contestant, Pair, Player } from "@battleship/core";
import type { AbsenceCause } from "./contract.ts";
import type { Pairing } from "./pairing.ts";
import type { Room, RoomPlayer } from "./room.ts";
import type { Table } from "./table.ts";

/** `placing` has no fleet yet, and `waiting` has no opponent yet. */
export interface InRoom {
  readonly name: "placing" | "waiting";
  readonly room: Room;
  readonly pairing: Pairing<RoomPlayer>;
}

/** `away` has lost its connection and may come back. In `ended` the match is over, but its chat is still open. */
export interface AtTable {
  readonly name: "playing" | "away" | "ended";
  readonly table: Table;
  readonly player: Player;
  /** Why an entrant is away, which decides whether not coming back is a loss. */
  readonly cause?: AbsenceCause | undefined;
  /** For an entrant who is back after our restart; see `hasStartedAgain` in `returning.ts`. */
  readonly doubtedUntil?: number | undefined;
}

/** The table has left memory. This is all that is needed to find the match in the journal. */
export interface Finished {
  readonly name: "finished";
  readonly match: string;
  /** This can change, since the operator can remove a name. */
  players: Pair<Contestant>;
  readonly player: Player;
}

export interface Released {
  readonly name: "left" | "dismissed" | "retired" | "moved";
}

export type Phase = InRoom | AtTable | Finished | Released;

const NEXT: Record<Phase["name"], readonly Phase["name"][]> = {
  placing: ["waiting", "left", "dismissed"],
  waiting: ["playing", "left", "dismissed"],
  playing: ["away", "ended", "dismissed"],
  away: ["playing", "ended", "dismissed"],
  ended: ["finished", "left", "dismissed"],
  finished: ["retired", "left", "dismissed"],
  left: [],
  dismissed: [],
  retired: [],
  moved: [],
};

export function mayFollow(from: Phase, to: Phase["name"]): boolean {
  return to === "moved" ? NEXT[from.name].length > 0 : NEXT[from.name].includes(to);
}

export function isInRoom(phase: Phase): phase is InRoom {
  return phase.name === "placing" || phase.name === "waiting";
}

export function isInPlay(phase: Phase): phase is AtTable & { readonly name: "playing" | "away" } {
  return phase.name === "playing" || phase.name === "away";
}

export function isAtTable(phase: Phase): phase is AtTable {
  return isInPlay(phase) || phase.name === "ended";
}

export function isUnfinished(phase: Phase): boolean {
  return isInRoom(phase) || isInPlay(phase);
}
