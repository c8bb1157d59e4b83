/** All queued work together gets about this much of one turn of the event loop. */
const SLICE_MS = 4;
/** Each line is served for this long before the next, so that lines get equal time whatever their jobs cost. */
const LINE_MS = 1;
/** While new connections keep coming, the queue pauses for this long between its slices. */
const STAND_BACK_MS = 3 * SLICE_MS;

/**
 * The kinds of work that wait in the queue. Each kind from each address has a line of its own, so that a quick job
 * does not wait behind slow ones even where a whole class has one address.
 */
export type Lane = "request" | "flood" | "large" | "history" | "bot";

/**
 * Keeps one greedy client from stalling the others. Work that can be asked for in bulk waits here for its turn. The
 * lines are served in rotation, and after a few milliseconds the sockets are read again. Shots never wait here.
 */
export class FairQueue {
  /** The line that is served next is first. */
  readonly #lines = new Map<string, (() => void)[]>();
  #isServing = false;
  #hasAccepted = false;
  #servedAt = 0;

  /** Resolves when it is the caller's turn. All that it does then, until it next waits for I/O, counts as one job. */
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

  /** Node accepts only one connection in each turn of its event loop, so the queue must keep turns short while many come. */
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
        // This tick runs after all the promises that the job sets off, so the clock then shows the job's whole cost.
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
