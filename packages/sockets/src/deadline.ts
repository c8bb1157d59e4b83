/** The end of every wait is timed on its own, with a timer this long at most. */
const LAST_STRETCH_MS = 1000;
/** A timer that fires later than this shows that the process was standing still. */
const STALL_MS = 100;
/** So that a process that is overloaded all the time still lets its deadlines pass. */
const MOST_EXTENSIONS = 10;

/** Counts the time in which something of ours, such as a journal that is away, kept every peer waiting. */
export interface HoldUps {
  readonly heldUpMs: number;
}

/**
 * A time limit on a peer, which our own stalls cannot use up.
 *
 * After a stall Node runs its timers before it reads its sockets, so a plain timer would blame a peer whose answer
 * came long ago. This one expires only after a last stretch in which the process was running and reading.
 */
export class Deadline {
  readonly #ms: number;
  readonly #onExpiry: () => void;
  readonly #holdUps: HoldUps | undefined;
  #heldUpBefore = 0;
  #timer: NodeJS.Timeout | undefined;
  #stretches = 0;

  /** Starts at once. It does not keep the process alive. The peer gets back any time that `holdUps` counts meanwhile. */
  constructor(ms: number, onExpiry: () => void, holdUps?: HoldUps) {
    this.#ms = ms;
    this.#onExpiry = onExpiry;
    this.#holdUps = holdUps;
    this.restart();
  }

  /** Gives the whole time again, also after `stop` or an expiry. */
  restart(): void {
    this.#heldUpBefore = this.#holdUps?.heldUpMs ?? 0;
    if (this.#timer && this.#stretches === 0) {
      this.#timer.refresh();
      return;
    }
    this.stop();
    this.#timer = setTimeout(this.#runLastStretch.bind(this), this.#ms - this.#lastStretchMs).unref();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stretches = 0;
  }

  get #lastStretchMs(): number {
    return Math.min(LAST_STRETCH_MS, Math.floor(this.#ms / 2));
  }

  #expire(): void {
    const owedMs = (this.#holdUps?.heldUpMs ?? 0) - this.#heldUpBefore;
    if (owedMs <= 0) return void this.#onExpiry();
    this.#heldUpBefore += owedMs;
    this.stop();
    this.#runLastStretch(owedMs);
  }

  #runLastStretch(ms = this.#lastStretchMs): void {
    const due = performance.now() + ms;
    const timer = setTimeout(() => {
      const wasStalled = performance.now() - due > STALL_MS;
      if (wasStalled && this.#stretches <= MOST_EXTENSIONS) this.#runLastStretch();
      // An immediate runs after the sockets have been read once more.
      else setImmediate(() => this.#timer === timer && this.#expire());
    }, ms).unref();
    this.#timer = timer;
    this.#stretches++;
  }
}
