/** The last part of every wait, this long at most, has a timer of its own. */
const LAST_STRETCH_MS = 1000;
/** A timer that fires later than this shows that the process was standing still. */
const STALL_MS = 100;
/** The last stretch is repeated only this often, so that deadlines still pass in a process that is always overloaded. */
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
  readonly ms: number;
  readonly #onExpiry: () => void;
  readonly #holdUps: HoldUps | undefined;
  #startedAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #stretches = 0;

  /** Starts at once. It does not keep the process alive. The peer gets back any time that `holdUps` counts meanwhile. */
  constructor(ms: number, onExpiry: () => void, holdUps?: HoldUps) {
    this.ms = ms;
    this.#onExpiry = onExpiry;
    this.#holdUps = holdUps;
    this.restart();
  }

  get leftMs(): number {
    return Math.min(this.ms, Math.max(0, this.ms - (this.#now - this.#startedAt)));
  }

  /** Gives the whole time again, also after `stop` or an expiry. */
  restart(): void {
    this.#startedAt = this.#now;
    // Every shot restarts a clock, so a running timer is left alone. When it fires, it finds that it came early.
    if (this.#timer && this.#stretches === 0) return;
    this.stop();
    this.#waitForLastStretch(this.ms - this.#lastStretchMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stretches = 0;
  }

  /** A clock that stands still during hold-ups. */
  get #now(): number {
    return Math.round(performance.now()) - (this.#holdUps?.heldUpMs ?? 0);
  }

  get #lastStretchMs(): number {
    return Math.min(LAST_STRETCH_MS, Math.floor(this.ms / 2));
  }

  #waitForLastStretch(ms: number): void {
    this.#timer = setTimeout(Deadline.#onTimer, ms, this).unref();
  }

  /** Shared by all deadlines, since a function each would cost memory. */
  static #onTimer(deadline: Deadline): void {
    const earlyMs = deadline.leftMs - deadline.#lastStretchMs;
    if (earlyMs > 0) deadline.#waitForLastStretch(earlyMs);
    else deadline.#runLastStretch();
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

  #expire(): void {
    const { leftMs } = this;
    if (leftMs === 0) return void this.#onExpiry();
    // A hold-up during the last stretch has given the peer more time.
    this.stop();
    this.#runLastStretch(leftMs);
  }
}
