import {
  type CrossTable,
  type Entrant,
  entrantOf,
  foldTournament,
  placesOf,
  type ResultPage,
  type ResultQuery,
  type Score,
  scoresOf,
  statusOf,
  type Tournament,
  type TournamentEvent,
  type TournamentSummary,
} from "@battleship/tournament";
import type { GroupCommit } from "../group-commit.ts";
import { LiveMatches } from "./live-matches.ts";
import { RecentRatings } from "./recent-ratings.ts";

const RESULTS_A_PAGE = 5000;
/** With more entrants than this, the ratings may lag behind the results while matches are live. */
const LARGE_FIELD = 64;

/**
 * One tournament's state and its matches in play. It may be ahead of the journal, so answers wait for the next commit.
 */
export class TournamentRecord {
  readonly tournament: Tournament;
  readonly live = new LiveMatches();
  readonly #commits: GroupCommit;
  readonly #recentRatings: RecentRatings;
  // Worked out when they are asked for, and kept until the next event.
  #scores: Score[] | undefined;
  #places: Map<Entrant, number> | undefined;

  constructor(commits: GroupCommit, tournament: Tournament) {
    this.#commits = commits;
    this.tournament = tournament;
    this.#recentRatings = new RecentRatings(tournament);
  }

  get summary(): TournamentSummary {
    const { id, name, entrants, stage, unsettled, played } = this.tournament;
    const owed = stage === "finished" ? this.live.all.size : unsettled;
    return { id, name, status: statusOf(this.tournament), entrants: entrants.length, played, owed };
  }

  get scores(): readonly Score[] {
    const isBusy = this.tournament.entrants.length > LARGE_FIELD && this.live.all.size > 0;
    if (isBusy) return scoresOf(this.tournament, this.#recentRatings.get());
    this.#scores ??= scoresOf(this.tournament);
    return this.#scores;
  }

  /** The events join the commit that is being gathered, so a result is stored together with its match's ending. */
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
