import type { Socket } from "node:net";
import { type Parser, Reader } from "./wire/index.ts";

/** With this much waiting to be parsed, the socket is paused. It is more than the longest message. */
const MOST_UNREAD_BYTES = 256 * 1024;
/** More than a player sends in one go, unless it is long chat or a flood. */
const USUAL_BYTES = 512;
const USUAL_MESSAGES = 4;
const MESSAGES_A_SHARE = 64;

export interface StreamListener {
  /** The peer has closed, and every whole message that it sent has been handled. */
  ended?(): void;
  /** Gets a `WireError`, or what a handler threw. Nothing more is read until the next `expect`. */
  failed?(error: unknown): void;
  /** For a server that others share: more than the usual input is handled in pieces, each after this resolves. */
  waitForShare?(): Promise<void>;
}

/** The one loop that turns a socket's bytes into CSE 132 messages, for servers and clients alike. */
export class MessageStream {
  readonly #socket: Socket;
  readonly #listener: StreamListener;
  readonly #reader = new Reader();
  /** Handles one message if all of it has come, and says whether it had. */
  #step: (() => boolean) | undefined;
  #onStop: ((error?: unknown) => void) | undefined;
  #isBusy = false;
  #peer: "open" | "closing" | "closed" = "open";

  constructor(socket: Socket, listener: StreamListener = {}) {
    this.#socket = socket;
    this.#listener = listener;
    const onClose = (): void => {
      if (this.#peer === "open") this.#peer = "closing";
      this.#pump();
    };
    // A reset is one more way for a peer to close.
    socket.on("error", socket.destroy).on("end", onClose).on("close", onClose);
    socket.on("data", (chunk) => this.#receive(chunk));
  }

  /** What has come and is not yet part of a handled message. */
  get unread(): Buffer {
    return this.#reader.unread;
  }

  get isEnded(): boolean {
    return this.#peer !== "open";
  }

  /** Hands every message from now on to `handle`, until the next `expect` or `hold`. */
  expect<Message>(parser: Parser<Message>, handle: (message: Message) => void): void {
    this.#step = () => {
      const message = this.#reader.read(parser);
      if (message !== undefined) handle(message);
      return message !== undefined;
    };
    this.#pump();
  }

  /** Leaves what comes unread for now. */
  hold(): void {
    this.#step = undefined;
  }

  /** For a connection that is being closed: whatever else comes is thrown away unread. */
  discard(): void {
    this.hold();
    this.#socket.removeAllListeners("data");
  }

  /** Gives the next message with its bytes, or nothing at the close or the deadline. Rejects with a `WireError`. */
  next<Message>(parser: Parser<Message>, timeoutMs: number): Promise<{ message: Message; bytes: Buffer } | undefined> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => setImmediate(() => this.#onStop === stop && stop()), timeoutMs).unref();
      const finish = (): void => {
        clearTimeout(timer);
        this.#onStop = undefined;
        this.hold();
      };
      const stop = (error?: unknown): void => {
        finish();
        if (error) reject(error);
        else resolve(undefined);
      };
      let before = this.unread;
      this.#onStop = stop;
      this.expect(
        (reader) => {
          before = reader.unread;
          return parser(reader);
        },
        (message) => {
          finish();
          resolve({ message, bytes: Buffer.from(before.subarray(0, before.length - this.unread.length)) });
        },
      );
    });
  }

  #receive(chunk: Buffer): void {
    this.#reader.push(chunk);
    if (!this.#isBusy && chunk.length > USUAL_BYTES && this.#listener.waitForShare) this.#continueLater();
    else this.#pump();
    if (!this.#step && this.unread.length > MOST_UNREAD_BYTES) this.#socket.pause();
  }

  #pump(allowed = this.#listener.waitForShare ? USUAL_MESSAGES : Number.POSITIVE_INFINITY): void {
    if (this.#isBusy) return;
    this.#isBusy = true;
    let handled = 0;
    try {
      while (handled < allowed && this.#step?.()) handled++;
    } catch (error) {
      this.hold();
      this.#onStop?.(error);
      this.#listener.failed?.(error);
    }
    this.#isBusy = false;
    if (handled === allowed) this.#continueLater();
    else if (this.#peer !== "open") this.#end();
    else if (this.#step && this.#socket.isPaused()) this.#socket.resume();
  }

  async #continueLater(): Promise<void> {
    this.#isBusy = true;
    this.#socket.pause();
    await this.#listener.waitForShare?.();
    this.#isBusy = false;
    this.#pump(MESSAGES_A_SHARE);
  }

  #end(): void {
    this.#onStop?.();
    if (this.#peer === "closed") return;
    this.#peer = "closed";
    this.#listener.ended?.();
  }
}
