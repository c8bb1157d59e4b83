import type { Outcome } from "./board.ts";
import type { Cell } from "./cell.ts";
import type { Fleet } from "./fleet.ts";
import type { Rules } from "./rules.ts";

export type Player = 1 | 2;

/** Player 1's, then player 2's. */
export type Pair<Item> = readonly [Item, Item];

export function opponentOf(player: Player): Player {
  return player === 1 ? 2 : 1;
}

export function ofPlayer<Item>(pair: Pair<Item>, player: Player): Item {
  return player === 1 ? pair[0] : pair[1];
}

export const PROTOCOLS = ["tcp", "http", "bot"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export const END_REASONS = ["sunk", "resigned", "timeout", "disconnected", "foul", "adjudicated", "aborted"] as const;
export type EndReason = (typeof END_REASONS)[number];

export interface Contestant {
  readonly name: string;
  readonly protocol: Protocol;
}

export interface ChatLine {
  readonly from: string;
  readonly text: string;
}

export interface Ending {
  readonly winner: Player | null;
  readonly reason: EndReason;
  readonly detail: string;
}

export interface Stamp {
  readonly match: string;
  /** 1, 2, 3, … within the match. */
  readonly seq: number;
  /** Milliseconds since the epoch. */
  readonly at: number;
}

export interface StartedEvent extends Stamp {
  readonly type: "started";
  readonly rules: Rules;
  readonly players: Pair<Contestant>;
}

/** A shot is on its way to a fleet that the match cannot see. */
export interface AimedEvent extends Stamp, Cell {
  readonly type: "aimed";
  readonly player: Player;
}

export interface LandedEvent extends Stamp, Cell, Outcome {
  readonly type: "shot";
  readonly player: Player;
}

/** A repeated or off-board shot that used up its turn. */
export interface WastedEvent extends Stamp, Cell {
  readonly type: "shot";
  readonly player: Player;
  readonly result: "wasted";
}

export type ShotEvent = LandedEvent | WastedEvent;

/** The only event that can follow `ended`. */
export interface ChatEvent extends Stamp, ChatLine {
  readonly type: "chat";
}

export interface EndedEvent extends Stamp, Ending {
  readonly type: "ended";
  /** Null for a fleet that the match never saw. */
  readonly fleets: Pair<Fleet | null>;
}

/** Every event is public. */
export type MatchEvent = StartedEvent | AimedEvent | ShotEvent | ChatEvent | EndedEvent;
