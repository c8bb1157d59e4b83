// What a client of the tournament API needs to know. It runs in a browser too.
import type { Pair } from "@battleship/core";
import type { Details, MatchResult } from "./events.ts";

export const STATUSES = ["open", "running", "finished"] as const;
export type TournamentStatus = (typeof STATUSES)[number];

/** An entrant who is `present` is connected and waiting for an opponent. */
export const PRESENCES = ["present", "playing", "missing"] as const;
export type Presence = (typeof PRESENCES)[number];

export const MOST_ENTRANTS = 500;
/** The most matches that a tournament may have in all. */
export const MOST_MATCHES = 250_000;

export interface RosterLine {
  readonly name: string;
  readonly details?: Details | undefined;
}

/** The body of `POST /api/tournaments/:id/entrants`. */
export interface Newcomers {
  readonly entrants: readonly RosterLine[];
  /** The strategies of house bots that take part. */
  readonly bots?: readonly string[] | undefined;
}

/** The body of `POST /api/tournaments`. */
export interface TournamentPlan extends Newcomers {
  readonly name: string;
  readonly games?: number | undefined;
  /** In seconds. */
  readonly turnTimeout?: number | undefined;
}

/** Entry codes are shown this once. */
export interface IssuedCodes {
  readonly id: string;
  readonly entrants: readonly { readonly name: string; readonly code: string }[];
}

export interface TournamentSummary {
  readonly id: string;
  readonly name: string;
  readonly status: TournamentStatus;
  readonly entrants: number;
  /** The matches that count. */
  readonly played: number;
  /** The matches with no result that are still to be played, live ones included. */
  readonly owed: number;
}

export interface Standing {
  /** From 1. Entrants who are tied share it. */
  readonly place: number;
  /** The entrant's place in the order of enrolment, from 0. Results and the cross table go by it. */
  readonly number: number;
  readonly name: string;
  readonly played: number;
  readonly won: number;
  readonly lost: number;
  /** How many of the losses came from a forfeit and not from a sunk fleet. */
  readonly forfeited: number;
  readonly owed: number;
  /** All its matches with no result, whether they are still owed or were cancelled. */
  readonly unplayed: number;
  readonly rating: number;
  /** The 95% interval of the rating. */
  readonly interval: Pair<number>;
  readonly presence: Presence;
  readonly withdrawn: boolean;
  readonly bot: boolean;
}

export interface TournamentState extends TournamentSummary {
  readonly games: number;
  readonly turnTimeout: number;
  /** Best first. */
  readonly standings: readonly Standing[];
  /** The matches in play, oldest first. */
  readonly live: readonly { readonly match: string; readonly entrants: Pair<number> }[];
}

export interface CrossTable {
  /** `wins[a][b]` is how often entrant number a beat entrant number b. */
  readonly wins: readonly (readonly number[])[];
}

export interface ResultQuery {
  /** An entrant's number: only its matches. */
  readonly entrant?: number | undefined;
  readonly opponent?: number | undefined;
  /** The `next` of the page before. */
  readonly cursor?: number | undefined;
}

export interface ResultPage {
  /** Oldest first. A match that was aborted or annulled does not count. */
  readonly results: readonly (MatchResult & { readonly counts: boolean })[];
  readonly next: number | null;
}

/** The standings with the roster's private columns. */
export interface GradeBook {
  readonly standings: readonly (Standing & { readonly details: Details })[];
}

/** The answer of `GET /api/entry`. */
export interface EntryState {
  /** The tournament's id, and its name. */
  readonly tournament: string;
  readonly title: string;
  readonly status: TournamentStatus;
  readonly name: string;
  readonly owed: number;
  readonly won: number;
  readonly lost: number;
  readonly place: number;
  /** How many entrants there are. */
  readonly of: number;
  readonly presence: Presence;
  readonly withdrawn: boolean;
  /** Whether the gateway is about to restart, and gives no new seat until it has. */
  readonly draining: boolean;
}

/** Whether an entrant should take a seat: it owes a match, or may come to owe one when the tournament starts. */
export function hasMoreToPlay({ status, owed, withdrawn }: Pick<EntryState, "status" | "owed" | "withdrawn">): boolean {
  return !withdrawn && (owed > 0 || status === "open");
}
