// Both journals store events in two steps. A commit appends one row to a log, however many matches it touches, which
// is quick to write. Later each match's events are filed together as pages, which are quick to read. Log rows are
// deleted once all of their events are filed, so the log's length depends only on the live matches.
import type { MatchEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";
import { intoPages, PAGE_BYTES, SHOT_BYTES, sizeOf } from "./paging.ts";

/** The oldest events are filed once the log is longer than the first of these, plus the second for each live match. */
const LOG_BYTES = 10_000 * SHOT_BYTES;
const LOG_BYTES_A_MATCH = 200 * SHOT_BYTES;
/** Filed rows are deleted this many at a time. */
const TRIM_ROWS = 64;

/** The events of one match that are only in the log so far. */
interface Tail {
  readonly match: string;
  readonly events: MatchEvent[];
  bytes: number;
  /** The log row that has the first of them, and how many bytes had been logged before it. */
  readonly row: number;
  readonly loggedBefore: number;
}

/** What a commit has to write besides its row of the log. */
export interface Filing {
  readonly pages: readonly Batch[];
  /** The log rows before this one can be deleted. */
  readonly trimBefore: number | undefined;
}

/** Keeps a copy of the events that are not filed yet, and decides when they are. */
export class Tails {
  readonly #filesAtOnce: (event: MatchEvent) => boolean;
  /** Oldest first. */
  readonly #tails = new Map<string, Tail>();
  #trimmedTo = 0;
  #logged = 0;

  /** A match is filed in the same commit as any event for which `filesAtOnce` is true. */
  constructor(filesAtOnce: (event: MatchEvent) => boolean) {
    this.#filesAtOnce = filesAtOnce;
  }

  of(match: string): Batch {
    return this.#tails.get(match)?.events ?? [];
  }

  /** Notes the batches that go into this row of the log. */
  append(row: number, batches: readonly Batch[]): Filing {
    const pages: Batch[] = [];
    for (const batch of batches) {
      const tail = this.remember(row, batch);
      if (tail && (tail.bytes >= PAGE_BYTES || batch.some(this.#filesAtOnce))) this.#file(tail, pages);
    }
    let firstNeeded = row + 1;
    for (const oldest of this.#tails.values()) {
      if (this.#logged - oldest.loggedBefore <= LOG_BYTES + LOG_BYTES_A_MATCH * this.#tails.size) {
        firstNeeded = oldest.row;
        break;
      }
      this.#file(oldest, pages);
    }
    if (this.#tails.size > 0 && firstNeeded - this.#trimmedTo < TRIM_ROWS) return { pages, trimBefore: undefined };
    this.#trimmedTo = firstNeeded;
    return { pages, trimBefore: firstNeeded };
  }

  /** Only notes a batch, as for a row that is read back from the log. */
  remember(row: number, batch: Batch): Tail | undefined {
    const match = batch[0]?.match;
    if (match === undefined) return undefined;
    const known = this.#tails.get(match);
    const tail = known ?? { match, events: batch.slice(), bytes: 0, row, loggedBefore: this.#logged };
    if (!known) this.#tails.set(match, tail);
    for (const event of batch) {
      if (known) known.events.push(event);
      tail.bytes += sizeOf(event);
      this.#logged += sizeOf(event);
    }
    return tail;
  }

  /** Gives all that is not filed yet, as pages, and forgets it. */
  takeAll(): Batch[] {
    const pages: Batch[] = [];
    for (const tail of this.#tails.values()) this.#file(tail, pages);
    return pages;
  }

  forget(match: string): void {
    this.#tails.delete(match);
  }

  #file({ match, events }: Tail, pages: Batch[]): void {
    pages.push(...intoPages(events));
    this.#tails.delete(match);
  }
}
