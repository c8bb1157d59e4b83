import type { Socket } from "node:net";
import { notice } from "./news.ts";
import { makeServerMessages } from "./wire/index.ts";

/** Longer than any round trip. */
const RESET_WAIT_MS = 1000;
const FAREWELL = makeServerMessages([notice("The match is over.")]);

/**
 * Finds out whether a client has read the result that was just written to it. The protocol has no acknowledgement,
 * but TCP tells: a client that closes with bytes unread, or before they arrive, answers them with a reset.
 */
export class Receipt {
  readonly #socket: Socket;
  readonly #onRead: () => Promise<void>;
  #verdict: Promise<void> | undefined;

  /** `onRead` is called if the client proves to have read everything and then closed. */
  constructor(socket: Socket, onRead: () => Promise<void>) {
    this.#socket = socket;
    this.#onRead = onRead;
    // Our half stays open after the client's close, since only a write shows a reset that comes after it.
    socket.allowHalfOpen = true;
    socket.once("end", () => {
      if (socket.writableEnded) this.settle();
      else setTimeout(() => this.settle(), RESET_WAIT_MS).unref();
    });
  }

  /** Decides at once, if the client has closed. Call it early when that client connects again: any reset has come by then. */
  async settle(): Promise<void> {
    if (!this.#socket.readableEnded) return;
    this.#verdict ??= this.#hasClosedCleanly().then((isClean) => {
      this.#socket.destroy();
      return isClean ? this.#onRead() : undefined;
    });
    return this.#verdict;
  }

  async #hasClosedCleanly(): Promise<boolean> {
    const socket = this.#socket;
    if (socket.writableEnded) return !socket.errored;
    return new Promise((resolve) => socket.write(FAREWELL, (error) => resolve(!error)));
  }
}
