import { targetOf } from "@battleship/core";
import { describeEnd, resultOf, type Venue, type Verdict } from "@battleship/sessions";
import { EXIT } from "./exit.ts";
import type { Attempt } from "./strategy.ts";

/** CSE 132 tells nobody of a forfeit, but a player whose strategy failed knows that it has lost. */
export function verdictOf(attempt: Attempt): Verdict {
  return attempt.fault && !attempt.view?.ended ? "lost" : resultOf(attempt);
}

/** The results of a command that plays many matches. */
export class Score {
  readonly #counts = { won: 0, lost: 0, undecided: 0 };
  #sinkings = 0;
  #shots = 0;
  readonly #isEntrant: boolean;

  constructor({ entry }: Pick<Venue, "entry">) {
    this.#isEntrant = entry !== undefined;
  }

  /** Counts a match, and tells how it went. */
  add(attempt: Attempt): string {
    const { view, me, fault } = attempt;
    const result = verdictOf(attempt);
    this.#counts[result]++;
    // A match that ends early is a result. A server that closes before any match is a failure.
    if (!view) process.exitCode = EXIT.failed;
    if (fault) {
      process.exitCode ??= EXIT.refused;
      return `${result}, because the strategy ${fault}`;
    }
    // An entrant may still resume a match that has no ending, so it is not called undecided.
    if (this.#isEntrant && !view?.ended) return `interrupted. ${describeEnd(view)}`;
    if (!view || !me || view.ended?.reason !== "sunk") return `${result}. ${describeEnd(view)}`;
    const { length } = targetOf(view, me).shots;
    if (result === "won") [this.#sinkings, this.#shots] = [this.#sinkings + 1, this.#shots + length];
    return `${result} after ${length} shots`;
  }

  /** Nothing before the first result. */
  get summary(): string | undefined {
    const { won, lost, undecided } = this.#counts;
    const mean = this.#sinkings > 0 ? `; ${(this.#shots / this.#sinkings).toFixed(1)} shots a win` : "";
    return won + lost + undecided > 0 ? `${won} won, ${lost} lost, ${undecided} undecided${mean}` : undefined;
  }
}
