/** All queued work together gets about this much of one turn of the event loop. */
const SLICE_MS = 4;
/** A line is served for this long at a time, so that cheap work gets its part of the time, not of the pieces. */
const LINE_MS = 1;
/** While connections keep coming, the queue stands back for this long between its slices. */
const STAND_BACK_MS = 3 * SLICE_MS;

/**
 * What waits in the queue. Each kind of work from each address has a line of its own, so that cheap work does not
 * stand behind dear work even where a whole class has one address.
 */
export type Lane = "request" | "flood" | "large" | "history" | "bot";

/**
 * Shares the event loop out. Shots never come here. Work that a client can ask for in bulk waits for its turn, the
 * lines are served in rotation, and after a few milliseconds the sockets are read again.
 */
export class FairQueue {
  /** The line that is served next is first. */
  readonly #lines = new Map<string, (() => void)[]>();
  #isServing = false;
  #hasAccepted = false;
  #servedAt = 0;

  /** What the caller does next, up to its next real wait, is one piece of work. */
  turn(address: string, lane: Lane): Promise<void> {
    return new Promise((resolve) => {
      const key = `${lane} ${address}`;
      const line = this.#lines.get(key);
      if (line) line.push(resolve);
      else this.#lines.set(key, [resolve]);
      if (!this.#isServing) setImmediate(() => this.#serve());
      this.#isServing = true;
    });
  }

  /** Node accepts one connection a turn, so with a slice in every turn a crowd at the door would wait a slice each. */
  noteConnection(): void {
    this.#hasAccepted = this.#isServing;
  }

  async #serve(): Promise<void> {
    const standsBack = this.#hasAccepted && performance.now() - this.#servedAt < STAND_BACK_MS;
    this.#hasAccepted = false;
    if (!standsBack) await this.#serveSlice();
    this.#isServing = this.#lines.size > 0;
    if (this.#isServing) setImmediate(() => this.#serve());
  }

  async #serveSlice(): Promise<void> {
    const until = performance.now() + SLICE_MS;
    for (const [key, line] of this.#lines) {
      const lineUntil = Math.min(until, performance.now() + LINE_MS);
      do {
        line.shift()?.();
        // A tick comes after every promise that the work sets off, so the clock then shows all of its cost.
        await Promise.resolve();
        await new Promise(process.nextTick);
      } while (line.length > 0 && performance.now() < lineUntil);
      this.#lines.delete(key);
      if (line.length > 0) this.#lines.set(key, line);
      if (performance.now() >= until) break;
    }
    this.#servedAt = performance.now();
  }
}
