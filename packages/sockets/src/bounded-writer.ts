import type { Duplex } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";

/** How much history is written before other connections get their turn. */
const HISTORY_BYTES_A_TURN = 64 * 1024;
const HANG_UP_GRACE_MS = 5000;

/** Sends what is unsent and closes, but does not wait for ever on a peer that will not. */
export function hangUp(socket: Duplex, lastWords: Uint8Array | string = ""): void {
  if (socket.destroyed || socket.writableEnded) return;
  // Unread input would turn the close into a reset, which can destroy the last words.
  socket.resume().end(lastWords);
  const grace = setTimeout(() => socket.destroy(), HANG_UP_GRACE_MS).unref();
  socket.once("close", () => clearTimeout(grace));
}

/** The way out to one reader: history at the reader's pace, then live output up to a bound. */
export class BoundedWriter {
  readonly #socket: Duplex;
  readonly #maxUnsent: number;
  /** Live output that came while history was still going out. */
  #behindHistory: Uint8Array[] | undefined;
  #behindBytes = 0;
  #isShut = false;

  constructor(socket: Duplex, maxUnsent: number) {
    this.#socket = socket;
    this.#maxUnsent = maxUnsent;
  }

  /** Gives false, and sends nothing from then on, if the reader is too far behind. */
  send(bytes: Uint8Array): boolean {
    if (this.#isShut) return true;
    if ((this.#behindHistory ? this.#behindBytes : this.#socket.writableLength) > this.#maxUnsent) {
      this.shut();
      return false;
    }
    if (this.#behindHistory) {
      this.#behindHistory.push(bytes);
      this.#behindBytes += bytes.length;
    } else {
      this.#socket.write(bytes);
    }
    return true;
  }

  /** Writes the pages ahead of anything that is sent meanwhile. A page is read only when there is room for it. */
  async replay(pages: Iterable<Uint8Array>): Promise<void> {
    const live: Uint8Array[] = [];
    this.#behindHistory = live;
    let written = 0;
    for (const page of pages) {
      if (this.#isShut || this.#socket.destroyed) return;
      this.#socket.write(page);
      written += page.length;
      if (written < HISTORY_BYTES_A_TURN) continue;
      written = 0;
      if (this.#socket.writableNeedDrain) await this.#drained();
      await nextTurn();
    }
    this.#behindHistory = undefined;
    if (live.length > 0 && !this.#isShut) this.#socket.write(Buffer.concat(live));
  }

  shut(): void {
    this.#isShut = true;
    this.#behindHistory?.splice(0);
  }

  #drained(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        this.#socket.off("drain", done).off("close", done);
        resolve();
      };
      this.#socket.on("drain", done).on("close", done);
    });
  }
}
