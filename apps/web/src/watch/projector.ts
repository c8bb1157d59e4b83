import { foldEvent, type MatchEvent, type MatchSummary, type MatchView, summarize } from "@battleship/core";

/** A match with no shot for this long gives way to one in which something has happened. */
const IDLE_MS = 8000;
/** A result stays up for the first of these times, or only for the second while more results are waiting. */
const RESULT_MS = 5000;
const GLANCE_MS = 2500;
export const RESULTS_LISTED = 12;
/** When results come faster than they can be shown, the oldest of those that wait are dropped. */
const MOST_TO_LIST = 200;
const MOST_TO_FEATURE = 12;

export interface Showing {
  readonly featured: string | undefined;
  /** Newest first. */
  readonly results: readonly MatchSummary[];
}

interface Live {
  readonly view: MatchView;
  /** The time of its last event, by the gateway's clock and by the browser's. */
  readonly at: number;
  readonly heardAt: number;
  /** Whether it has moved since it was last on the screen. */
  isNews: boolean;
}

/** Decides from a room's events what a projector shows. It has no timer: the caller passes the time. */
export class Projector {
  readonly #live = new Map<string, Live>();
  #toList: MatchSummary[] = [];
  #toFeature: string[] = [];
  #results: readonly MatchSummary[] = [];
  #featured: string | undefined;
  /** When the featured match came on, or ended. */
  #since = Number.NEGATIVE_INFINITY;

  hear(event: MatchEvent, now: number): void {
    if (event.type === "chat") return;
    const { match, at } = event;
    const view = foldEvent(this.#live.get(match)?.view, event);
    const isFeatured = match === this.#featured;
    if (!view.ended) {
      this.#live.set(match, { view, at, heardAt: now, isNews: !isFeatured });
      return;
    }
    this.#live.delete(match);
    this.#toList = [...this.#toList.slice(1 - MOST_TO_LIST), summarize(view)];
    if (isFeatured) this.#since = now;
    else this.#toFeature = [...this.#toFeature.slice(1 - MOST_TO_FEATURE), match];
  }

  /** Takes the results of matches that ended before the page was opened, newest first. */
  recall(results: readonly MatchSummary[]): void {
    this.#results = results;
  }

  /** Each call lists at most one more result, so that every result of a burst is on the screen for a while. */
  tick(now: number): Showing {
    const result = this.#toList.shift();
    if (result)
      this.#results = [result, ...this.#results.filter(({ id }) => id !== result.id)].slice(0, RESULTS_LISTED);
    const next = this.#isFree(now) ? this.#takeNext(now) : undefined;
    if (next) [this.#featured, this.#since] = [next, now];
    return { featured: this.#featured ?? this.#results[0]?.id, results: this.#results };
  }

  #isFree(now: number): boolean {
    const live = this.#live.get(this.#featured ?? "");
    if (live) return now - live.heardAt >= IDLE_MS && now - this.#since >= GLANCE_MS;
    return now - this.#since >= (this.#toFeature.length > 0 ? GLANCE_MS : RESULT_MS);
  }

  /** A match that is moving comes first, then a result that was not seen, and then a match that has paused. */
  #takeNext(now: number): string | undefined {
    const [latest] = [...this.#live.values()].filter(({ isNews }) => isNews).sort((a, b) => b.at - a.at);
    if (!latest || (now - latest.heardAt >= IDLE_MS && this.#toFeature.length > 0)) return this.#toFeature.shift();
    latest.isNews = false;
    return latest.view.id;
  }
}
