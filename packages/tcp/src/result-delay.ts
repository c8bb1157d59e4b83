// Saves a busy gateway one of the two writes of a shot. The player who has just fired can do nothing until its next
// turn, so its own result may wait a few milliseconds and leave in one write with the opponent's shot.
import { BoundedWriter } from "@battleship/sockets";

/** A commit of this many matches shows that the gateway is busy. In a smaller one, no result waits. */
const BUSY_MATCHES = 8;
/** A result waits for one or two of these. A database is a round trip away, so the opponent's shot comes later there. */
const SWEEP_MS = { alone: 4, shared: 10 };

/** Decides whether results may wait, and has one timer that sends all those that have waited long enough. */
export class ResultDelay {
  readonly #matchesInCommit: () => number;
  readonly #sweepMs: number;
  /** Who began to hold a result since the last sweep, and who did so between the two sweeps before. */
  #newer: DelayingWriter[] = [];
  #older: DelayingWriter[] = [];
  #sweeps = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(matchesInCommit: () => number, isShared = false) {
    this.#matchesInCommit = matchesInCommit;
    this.#sweepMs = isShared ? SWEEP_MS.shared : SWEEP_MS.alone;
  }

  get isBusy(): boolean {
    return this.#matchesInCommit() >= BUSY_MATCHES;
  }

  /** Gives the number of the sweep that will come for this writer. */
  schedule(writer: DelayingWriter): number {
    this.#newer.push(writer);
    this.#timer ??= setTimeout(this.#sweep, this.#sweepMs);
    return this.#sweeps + 2;
  }

  readonly #sweep = (): void => {
    this.#sweeps++;
    for (const writer of this.#older) writer.sweep(this.#sweeps);
    this.#older = this.#newer;
    this.#newer = [];
    this.#timer = this.#older.length > 0 ? setTimeout(this.#sweep, this.#sweepMs) : undefined;
  };
}

/** A writer that can hold one result back. Whatever is sent next takes that result along, ahead of itself. */
export class DelayingWriter extends BoundedWriter {
  #held = "";
  #dueAtSweep = 0;

  /** Holds the result back if the gateway is busy, and says whether it has. */
  hold(result: string, delay: ResultDelay): boolean {
    // A reader that is behind gets no special treatment, so that sending what is held can never overrun the bound.
    if (!delay.isBusy || this.#held || this.unsentBytes > 0) return false;
    this.#held = result;
    this.#dueAtSweep = delay.schedule(this);
    return true;
  }

  override send(output: Uint8Array | string): boolean {
    const held = this.#held;
    if (!held) return super.send(output);
    this.#held = "";
    return super.send(
      typeof output === "string" ? held + output : Buffer.concat([Buffer.from(held, "latin1"), output]),
    );
  }

  sweep(number: number): void {
    if (this.#held && this.#dueAtSweep <= number) this.send("");
  }

  override shut(): void {
    if (this.#held) this.send("");
    super.shut();
  }
}
