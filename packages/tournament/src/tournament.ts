import { ofPlayer, opponentOf } from "@battleship/core";
import type { Details, Enrolment, MatchResult, Terms, TournamentEvent } from "./events.ts";

export interface Entrant {
  readonly number: number;
  readonly name: string;
  readonly details: Details | undefined;
  readonly bot: string | undefined;
  codeHash: string | undefined;
  isWithdrawn: boolean;
  won: number;
  lost: number;
  /** How many of its losses came from a forfeit and not from a sunk fleet. */
  forfeited: number;
  /** Its matches that have no result yet, against those who have not withdrawn. */
  unsettled: number;
  /** Both are indexed by the opponent's number: how often it won, and in how many counted matches it fired first. */
  readonly wins: number[];
  readonly openings: number[];
}

export interface RecordedResult extends MatchResult {
  /** False for a match that was aborted or annulled. */
  counts: boolean;
}

/** The state that a tournament's events add up to. A match appears here only once it has ended. */
export interface Tournament extends Terms {
  readonly entrants: Entrant[];
  /** By match, oldest first. */
  readonly results: Map<string, RecordedResult>;
  /**
   * What the instructor last asked for. A started tournament can also finish by itself, so use `statusOf` to show it.
   */
  stage: "open" | "started" | "finished";
  /** The matches that have no result yet, between entrants who have not withdrawn. */
  unsettled: number;
  /** The matches that count. */
  played: number;
}

/** Applies one event. It changes the tournament in place, so a result takes the same time however many came before. */
export function foldTournament(tournament: Tournament | undefined, event: TournamentEvent): Tournament {
  if (event.type === "created") {
    const { id, name, games, turnTimeout } = event;
    return { id, name, games, turnTimeout, entrants: [], results: new Map(), stage: "open", unsettled: 0, played: 0 };
  }
  if (!tournament) throw new Error(`a tournament's ${event.type} event came before its creation`);
  switch (event.type) {
    case "enrolled":
      enrol(tournament, event);
      break;
    case "coded":
      entrantOf(tournament, event.entrant).codeHash = event.codeHash;
      break;
    case "withdrawn":
    case "readmitted":
      setWithdrawn(tournament, entrantOf(tournament, event.entrant), event.type === "withdrawn");
      break;
    case "started":
    case "finished":
      tournament.stage = event.type;
      break;
    case "played": {
      const { match, entrants, winner, reason } = event;
      const result = { match, entrants, winner, reason, counts: false };
      tournament.results.set(match, result);
      setCounting(tournament, result, true);
      break;
    }
    case "annulled":
      setCounting(tournament, tournament.results.get(event.match), false);
      break;
  }
  return tournament;
}

export function entrantOf({ entrants }: Tournament, number: number): Entrant {
  const entrant = entrants[number];
  if (!entrant) throw new Error(`the tournament has no entrant ${number}`);
  return entrant;
}

export function winsOver(winner: Entrant, loser: Entrant): number {
  return winner.wins[loser.number] ?? 0;
}

/** The matches of two entrants that have no result yet, whether or not they can still be played. */
export function gamesLeft({ games }: Tournament, a: Entrant, b: Entrant): number {
  return a === b ? 0 : games - winsOver(a, b) - winsOver(b, a);
}

function enrol(tournament: Tournament, { name, details, bot }: Enrolment): void {
  const { entrants } = tournament;
  const counts = { won: 0, lost: 0, forfeited: 0, unsettled: 0, wins: [], openings: [] };
  const entrant = { number: entrants.length, name, details, bot, codeHash: undefined, isWithdrawn: true, ...counts };
  entrants.push(entrant);
  for (const other of entrants) {
    while (other.wins.length < entrants.length) other.wins.push(0);
    while (other.openings.length < entrants.length) other.openings.push(0);
  }
  // A newcomer comes to owe everyone just as one who is readmitted does.
  setWithdrawn(tournament, entrant, false);
}

function setWithdrawn(tournament: Tournament, entrant: Entrant, isWithdrawn: boolean): void {
  if (entrant.isWithdrawn === isWithdrawn) return;
  entrant.isWithdrawn = isWithdrawn;
  for (const other of tournament.entrants) {
    const left = gamesLeft(tournament, entrant, other);
    if (!other.isWithdrawn) addUnsettled(tournament, entrant, other, isWithdrawn ? -left : left);
  }
}

function setCounting(tournament: Tournament, result: RecordedResult | undefined, counts: boolean): void {
  if (!result?.winner || result.counts === counts) return;
  result.counts = counts;
  const change = counts ? 1 : -1;
  const winner = entrantOf(tournament, ofPlayer(result.entrants, result.winner));
  const loser = entrantOf(tournament, ofPlayer(result.entrants, opponentOf(result.winner)));
  const [first, second] = result.winner === 1 ? [winner, loser] : [loser, winner];
  tournament.played += change;
  winner.won += change;
  loser.lost += change;
  if (result.reason !== "sunk") loser.forfeited += change;
  winner.wins[loser.number] = winsOver(winner, loser) + change;
  first.openings[second.number] = (first.openings[second.number] ?? 0) + change;
  if (!winner.isWithdrawn && !loser.isWithdrawn) addUnsettled(tournament, winner, loser, -change);
}

function addUnsettled(tournament: Tournament, a: Entrant, b: Entrant, matches: number): void {
  a.unsettled += matches;
  b.unsettled += matches;
  tournament.unsettled += matches;
}
