import {
  type CrossTable,
  type Entrant,
  entrantOf,
  foldTournament,
  placesOf,
  type Rating,
  type ResultPage,
  type ResultQuery,
  ratingsOf,
  type Score,
  scoresOf,
  statusOf,
  type Tournament,
  type TournamentEvent,
  type TournamentSummary,
} from "@battleship/tournament";
import type { GroupCommit } from "../group-commit.ts";
import { LiveMatches } from "./live-matches.ts";

const RESULTS_A_PAGE = 5000;
/** Fitting the ratings of more entrants than this takes milliseconds, so during play it is done once in a while. */
const LARGE_FIELD = 64;
const REFIT_MS = 1000;

/** One tournament's facts: its fold, which may be ahead of the journal, and its matches in play. */
export class TournamentRecord {
  readonly tournament: Tournament;
  readonly live = new LiveMatches();
  readonly #commits: GroupCommit;
  // Worked out when they are asked for, and kept until the next event.
  #scores: Score[] | undefined;
  #places: Map<Entrant, number> | undefined;
  #fit: { readonly ratings: readonly Rating[]; readonly at: number } = { ratings: [], at: 0 };

  constructor(commits: GroupCommit, tournament: Tournament) {
    this.#commits = commits;
    this.tournament = tournament;
  }

  get summary(): TournamentSummary {
    const { id, name, entrants, stage, unsettled, played } = this.tournament;
    const owed = stage === "finished" ? this.live.all.size : unsettled;
    return { id, name, status: statusOf(this.tournament), entrants: entrants.length, played, owed };
  }

  get scores(): readonly Score[] {
    const { length } = this.tournament.entrants;
    const isBusy = length > LARGE_FIELD && this.live.all.size > 0;
    const isRecent = this.#fit.ratings.length === length && performance.now() - this.#fit.at < REFIT_MS;
    if (this.#scores) return this.#scores;
    if (isBusy && isRecent) return scoresOf(this.tournament, this.#fit.ratings);
    this.#fit = { ratings: ratingsOf(this.tournament), at: performance.now() };
    this.#scores = scoresOf(this.tournament, this.#fit.ratings);
    return this.#scores;
  }

  /** The events share a commit with all else that happens in this turn, such as the ending that a result tells of. */
  write(events: readonly TournamentEvent[]): void {
    for (const event of events) if (event.type !== "created") foldTournament(this.tournament, event);
    this.#scores = undefined;
    this.#places = undefined;
    this.#commits.addEdit({ type: "tournament", summary: this.summary, events });
  }

  entrant(number: number | undefined): Entrant {
    return entrantOf(this.tournament, number ?? -1);
  }

  owedBy(entrant: Entrant): number {
    return this.tournament.stage === "finished" ? this.live.of(entrant).size : entrant.unsettled;
  }

  placeOf(entrant: Entrant): number {
    this.#places ??= placesOf(this.tournament);
    return this.#places.get(entrant) ?? this.#places.size;
  }

  crossTable(): CrossTable {
    return { wins: this.tournament.entrants.map(({ wins }) => wins.slice()) };
  }

  results({ entrant, opponent, cursor = 0 }: ResultQuery): ResultPage {
    const wanted = [entrant, opponent].filter((number) => number !== undefined);
    const results = [];
    let index = 0;
    for (const result of this.tournament.results.values()) {
      if (results.length === RESULTS_A_PAGE) return { results, next: index };
      if (index++ >= cursor && wanted.every((number) => result.entrants.includes(number))) results.push({ ...result });
    }
    return { results, next: null };
  }
}
