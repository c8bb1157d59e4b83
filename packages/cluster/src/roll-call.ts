import type { Member } from "@battleship/store/postgres";
import type { Overview } from "./overview.ts";

/** The result of a roll call is reused for this long, so that many turns that run out together cause only one. */
const FRESH_MS = 1000;
/** By this long after a gateway has fallen silent, a balancer has sent its clients elsewhere and they are back. */
const AFTERMATH_MS = 20_000;

/** Finds out whether another gateway has failed, sooner than the database can tell. Its clients may be stuck there. */
export class RollCall {
  readonly #overview: Overview;
  readonly #self: number;
  readonly #answers: (member: Member) => Promise<boolean>;
  #silent = new Set<number>();
  #latest: { readonly done: Promise<void>; endedAt?: number } | undefined;
  #failedAt = Number.NEGATIVE_INFINITY;
  #known: readonly Member[] = [];

  constructor(overview: Overview, self: number, answers: (member: Member) => Promise<boolean>) {
    this.#overview = overview;
    this.#self = self;
    this.#answers = answers;
  }

  /** Call this after each survey. A gateway that has gone counts as a failure, unless it drained first. */
  noteSurvey(): void {
    const isLost = ({ id, isDraining }: Member): boolean => !isDraining && this.#overview.hasLost(id);
    if (this.#known.some(isLost)) this.#failedAt = performance.now();
    this.#known = [...this.#overview.members.values()];
  }

  /** Asks every other gateway. Gives those that are silent, and whether any has failed of late. */
  async call(): Promise<{ silent: ReadonlySet<number>; hasRecentFailure: boolean }> {
    if (!this.#latest || performance.now() - (this.#latest.endedAt ?? Number.POSITIVE_INFINITY) > FRESH_MS) {
      this.#latest = { done: this.#askAll() };
    }
    const latest = this.#latest;
    await latest.done;
    latest.endedAt ??= performance.now();
    return { silent: this.#silent, hasRecentFailure: performance.now() - this.#failedAt < AFTERMATH_MS };
  }

  async #askAll(): Promise<void> {
    const others = [...this.#overview.members.values()].filter(({ id }) => id !== this.#self);
    const answers = await Promise.all(others.map(this.#answers));
    const silent = others.filter((_, index) => !answers[index]).map(({ id }) => id);
    // Only a gateway that has newly fallen silent counts. Otherwise no turn could run out while one stayed silent.
    if (silent.some((id) => !this.#silent.has(id))) this.#failedAt = performance.now();
    this.#silent = new Set(silent);
  }
}
