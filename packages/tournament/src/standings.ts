import type { Standing } from "./contract.ts";
import { type Rating, rate } from "./ratings.ts";
import { type Entrant, type Tournament, winsOver } from "./tournament.ts";

/** The part of a standing that the results alone decide. */
export type Score = Omit<Standing, "presence" | "owed">;

/** Each entrant's place, best first: by wins, and then by wins among those tied. Those still tied share a place. */
export function placesOf({ entrants }: Tournament): Map<Entrant, number> {
  const byWins = new Map<number, Entrant[]>();
  for (const entrant of entrants) {
    const tied = byWins.get(entrant.won);
    if (tied) tied.push(entrant);
    else byWins.set(entrant.won, [entrant]);
  }
  const rows = entrants.map((entrant) => ({ entrant, tieBreak: winsAmong(entrant, byWins.get(entrant.won) ?? []) }));
  rows.sort((a, b) => b.entrant.won - a.entrant.won || b.tieBreak - a.tieBreak);
  const places = new Map<Entrant, number>();
  let place = 0;
  for (const [index, { entrant, tieBreak }] of rows.entries()) {
    const above = rows[index - 1];
    if (above?.entrant.won !== entrant.won || above.tieBreak !== tieBreak) place = index + 1;
    places.set(entrant, place);
  }
  return places;
}

function winsAmong(entrant: Entrant, others: readonly Entrant[]): number {
  // At the start everyone is tied on no wins, and comparing all of those pairs would take the longest of all.
  return entrant.won === 0 ? 0 : others.reduce((sum, other) => sum + winsOver(entrant, other), 0);
}

/** In the order of the entrants' numbers. This is the slowest part of the standings. */
export function ratingsOf({ entrants }: Tournament): Rating[] {
  return rate(entrants.map(({ wins }) => wins));
}

/** Best first. */
export function scoresOf(tournament: Tournament, ratings: readonly Rating[] = ratingsOf(tournament)): Score[] {
  const { entrants, games } = tournament;
  return [...placesOf(tournament)].flatMap(([{ number, name, won, lost, forfeited, isWithdrawn, bot }, place]) => {
    const rating = ratings[number];
    const played = won + lost;
    const counts = { played, won, lost, forfeited, unplayed: games * (entrants.length - 1) - played };
    return rating ? { place, number, name, ...counts, ...rating, withdrawn: isWithdrawn, bot: bot !== undefined } : [];
  });
}
