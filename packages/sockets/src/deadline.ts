/** The end of every wait is timed on its own, with a timer this long at most. */
const LAST_STRETCH_MS = 1000;
/** A timer that fires later than this shows that the process was standing still. */
const STALL_MS = 100;
/** So that a process that is overloaded all the time still lets its deadlines pass. */
const MOST_EXTENSIONS = 10;

/**
 * A time limit on a peer, which our own stalls cannot use up.
 *
 * After a stall Node runs its timers before it reads its sockets, so a plain timer would blame a peer whose answer
 * came long ago. This one expires only after a last stretch in which the process was running and reading.
 */
export class Deadline {
  readonly #ms: number;
  readonly #onExpiry: () => void;
  #timer: NodeJS.Timeout | undefined;
  #stretches = 0;

  /** Starts at once. It does not keep the process alive. */
  constructor(ms: number, onExpiry: () => void) {
    this.#ms = ms;
    this.#onExpiry = onExpiry;
    this.restart();
  }

  /** Gives the whole time again, also after `stop` or an expiry. */
  restart(): void {
    if (this.#timer && this.#stretches === 0) {
      this.#timer.refresh();
      return;
    }
    this.stop();
    this.#timer = setTimeout(this.#runLastStretch.bind(this), this.#ms - this.#lastStretchMs).unref();
  }

  /** After an expiry, gives this much more time, once. */
  extend(ms: number): void {
    this.stop();
    this.#runLastStretch(ms);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stretches = 0;
  }

  get #lastStretchMs(): number {
    return Math.min(LAST_STRETCH_MS, Math.floor(this.#ms / 2));
  }

  #runLastStretch(ms = this.#lastStretchMs): void {
    const due = performance.now() + ms;
    const timer = setTimeout(() => {
      const wasStalled = performance.now() - due > STALL_MS;
      if (wasStalled && this.#stretches <= MOST_EXTENSIONS) this.#runLastStretch();
      // An immediate runs after the sockets have been read once more.
      else setImmediate(() => this.#timer === timer && this.#onExpiry());
    }, ms).unref();
    this.#timer = timer;
    this.#stretches++;
  }
}
