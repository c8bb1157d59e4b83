import type { Pair } from "@battleship/core";
import type { TournamentStatus } from "./contract.ts";
import { type Entrant, gamesLeft, type Tournament } from "./tournament.ts";

/** How many matches are being played just now with this player 1 and this player 2. */
export type LiveCount = (first: Entrant, second: Entrant) => number;

export function statusOf({ stage, unsettled }: Tournament): TournamentStatus {
  if (stage === "open") return "open";
  return stage === "started" && unsettled > 0 ? "running" : "finished";
}

/** Player 1 and player 2 of the next match between two entrants, or nothing if they have none to start. */
export function nextMatch(tournament: Tournament, a: Entrant, b: Entrant, live: LiveCount): Pair<Entrant> | undefined {
  if (tournament.stage !== "started" || a.isWithdrawn || b.isWithdrawn) return undefined;
  const left = gamesLeft(tournament, a, b);
  if (left === 0 || left <= live(a, b) + live(b, a)) return undefined;
  const openings = (first: Entrant, second: Entrant): number =>
    (first.openings[second.number] ?? 0) + live(first, second);
  const lead = openings(a, b) - openings(b, a);
  return lead < 0 || (lead === 0 && opensAgainst(a.number, b.number)) ? [a, b] : [b, a];
}

/**
 * Whether a fires first in the pair's first match, and so once more than b if `games` is odd. This rule lets everyone
 * fire first against half of their opponents, and a late entrant does not change it for the others.
 */
function opensAgainst(a: number, b: number): boolean {
  return a < b === ((a + b) % 2 === 1);
}

/** Every pair once, ordered so that every item has had a pair before any has had many. */
export function* allPairs<Item>(items: readonly Item[]): Generator<Pair<Item>, undefined> {
  for (let gap = 1; gap <= items.length / 2; gap++) {
    // Half way round the circle, the second half would repeat the first.
    const firsts = 2 * gap === items.length ? items.slice(0, gap) : items;
    for (const [index, first] of firsts.entries()) {
      const second = items[(index + gap) % items.length];
      if (second !== undefined) yield [first, second];
    }
  }
}
