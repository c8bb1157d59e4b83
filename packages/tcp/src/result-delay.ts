import type { Duplex } from "node:stream";

/** So many results in one commit show that the gateway is busy. Until then none waits. */
const BUSY_RESULTS = 8;
/** A result waits for one or two of these. A database is a round trip away, so the opponent's shot comes later there. */
const SWEEP_MS = { alone: 4, shared: 10 };

/**
 * Saves a busy gateway one of the two writes of a shot. The player who has just fired can do nothing until its next
 * turn, so its result may wait a few milliseconds and leave together with the opponent's shot.
 */
export class ResultDelay {
  #newer = new Set<Duplex>();
  #older = new Set<Duplex>();
  #resultsNow = 0;
  #sweeper: NodeJS.Timeout | undefined;
  readonly #sweepMs: number;

  constructor(isShared = false) {
    this.#sweepMs = isShared ? SWEEP_MS.shared : SWEEP_MS.alone;
  }

  /** Call it before writing a player's own result. It gives true if that will wait for `release`. */
  hold(socket: Duplex): boolean {
    // One commit's results are all written before any promise runs.
    if (this.#resultsNow++ === 0) queueMicrotask(this.#reset);
    if (this.#resultsNow < BUSY_RESULTS || socket.writableCorked) return false;
    socket.cork();
    this.#newer.add(socket);
    this.#sweeper ??= setTimeout(this.#sweep, this.#sweepMs);
    return true;
  }

  /** Sends what waits for this socket, with whatever has been written after it. */
  release(socket: Duplex): void {
    if (this.#newer.delete(socket) || this.#older.delete(socket)) socket.uncork();
  }

  readonly #reset = (): void => {
    this.#resultsNow = 0;
  };

  readonly #sweep = (): void => {
    for (const socket of this.#older) socket.uncork();
    this.#older = this.#newer;
    this.#newer = new Set();
    this.#sweeper = this.#older.size > 0 ? setTimeout(this.#sweep, this.#sweepMs) : undefined;
  };
}
