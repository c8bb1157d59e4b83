import type { Ending, Pair } from "@battleship/core";

/** A roster's other columns. They are private, and come back in the export. */
export type Details = Readonly<Record<string, string | number | boolean | null>>;

export interface Enrolment {
  readonly name: string;
  readonly details?: Details | undefined;
  /** The strategy of a house bot. */
  readonly bot?: string | undefined;
}

export interface Terms {
  readonly id: string;
  readonly name: string;
  /** How many matches each pair of entrants owes. */
  readonly games: number;
  /** In seconds. Without it, the gateway's own. */
  readonly turnTimeout?: number | undefined;
}

/** How a match ended. An entrant is always given by its number: its place in the order of enrolment, from 0. */
export interface MatchResult extends Pick<Ending, "winner" | "reason"> {
  readonly match: string;
  /** Player 1, then player 2. */
  readonly entrants: Pair<number>;
}

/**
 * Everything that can happen to a tournament. The journal stores these as they are, and no public answer shows them.
 */
export type TournamentEvent =
  | ({ readonly type: "created" } & Terms)
  | ({ readonly type: "enrolled" } & Enrolment)
  /** The entrant has a new entry code, and any earlier one is void. */
  | { readonly type: "coded"; readonly entrant: number; readonly codeHash: string }
  | { readonly type: "withdrawn" | "readmitted"; readonly entrant: number }
  | { readonly type: "started" | "finished" }
  | ({ readonly type: "played" } & MatchResult)
  /** The match stays on record, counts for nobody, and is owed again. */
  | { readonly type: "annulled"; readonly match: string };
