import { foldEvent, type MatchEvent, type MatchSummary, type MatchView, summarize } from "@battleship/core";

/** A match with no shot for this long gives way to one in which something has happened. */
const IDLE_MS = 8000;
/** How long a result stays up, and how long anything does while further results wait. */
const RESULT_MS = 5000;
const GLANCE_MS = 2500;
export const RESULTS_LISTED = 12;
/** When results come faster than they can be shown, the oldest of those that wait are dropped. */
const MOST_TO_LIST = 200;
const MOST_TO_FEATURE = 12;

export interface Programme {
  readonly featured: string | undefined;
  /** Newest first. */
  readonly results: readonly MatchSummary[];
}

interface Live {
  readonly view: MatchView;
  /** When it last moved, on the gateway's clock and on ours. */
  readonly at: number;
  readonly heardAt: number;
  /** Whether it has moved since it was last on the screen. */
  isNews: boolean;
}

/** Decides from a room's events what a projector shows. It keeps no timer: the time is handed in. */
export class Director {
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

  /** Takes the results from before the feed began, newest first. */
  recall(results: readonly MatchSummary[]): void {
    this.#results = results;
  }

  /** Each call lists at most one more result, so that every result of a burst is on the screen for a while. */
  tick(now: number): Programme {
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
