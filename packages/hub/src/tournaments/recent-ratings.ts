import { setImmediate as nextTurn } from "node:timers/promises";
import { fitRatings, type Rating, ratingsOf, type Tournament } from "@battleship/tournament";

/** A read that finds the ratings older than this starts a new fit for the reads after it. */
const REFIT_MS = 1000;
/** A read that finds them older than this fits them itself. */
const STALE_MS = 3000;

interface Fit {
  readonly ratings: readonly Rating[];
  /** When the results were read that it is based on. */
  readonly at: number;
}

/**
 * Ratings for a large tournament in full play. Fitting those of 200 entrants takes up to 10 ms, in which no shot
 * would be answered, so the fit is spread over many turns of the event loop while readers get the last one.
 */
export class RecentRatings {
  readonly #tournament: Tournament;
  #fit: Fit = { ratings: [], at: 0 };
  #isFitting = false;

  constructor(tournament: Tournament) {
    this.#tournament = tournament;
  }

  get(): readonly Rating[] {
    const now = performance.now();
    const age = now - this.#fit.at;
    if (age > STALE_MS || this.#fit.ratings.length !== this.#tournament.entrants.length) {
      this.#fit = { ratings: ratingsOf(this.#tournament), at: now };
    } else if (age > REFIT_MS && !this.#isFitting) {
      this.#refit(now);
    }
    return this.#fit.ratings;
  }

  async #refit(at: number): Promise<void> {
    this.#isFitting = true;
    const fitting = fitRatings(this.#tournament.entrants.map(({ wins }) => wins));
    let step = fitting.next();
    while (!step.done) step = await nextTurn().then(() => fitting.next());
    if (at > this.#fit.at) this.#fit = { ratings: step.value, at };
    this.#isFitting = false;
  }
}
