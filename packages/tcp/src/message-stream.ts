import type { Socket } from "node:net";
import { Deadline } from "@battleship/sockets";
import { type Parser, Reader } from "./wire/index.ts";

/** With this much waiting to be parsed, the socket is paused. It is more than the longest message. */
const MOST_UNREAD_BYTES = 256 * 1024;
/** Input up to this size is handled at once. More is long chat or a flood, and waits for its sender's turn. */
const USUAL_BYTES = 512;
const USUAL_MESSAGES = 4;
/** How many messages of a flood are handled in one such turn. */
const MESSAGES_A_SHARE = 64;

export interface StreamListener {
  /** The peer has closed, and every whole message that it sent has been handled. */
  ended?(): void;
  /** Gets a `WireError`, or what a handler threw. Nothing more is read until the next `expect`. */
  failed?(error: unknown): void;
  /** A server with many clients gives this. Unusually much input is then handled in pieces, each after it resolves. */
  waitForShare?(): Promise<void>;
}

/** What a stream is reading just now. */
export interface Expectation<Message> {
  readonly parser: Parser<Message>;
  handle(message: Message): void;
}

const STREAM = Symbol("the stream that reads this socket");
type ReadSocket = Socket & { [STREAM]?: MessageStream };

/** The one loop that turns a socket's bytes into CSE 132 messages, for servers and clients alike. */
export class MessageStream {
  readonly #socket: Socket;
  readonly #listener: StreamListener;
  readonly #reader = new Reader();
  #expected: Expectation<unknown> | undefined;
  #onStop: ((error?: unknown) => void) | undefined;
  #isBusy = false;
  #peer: "open" | "closing" | "closed" = "open";

  constructor(socket: ReadSocket, listener: StreamListener = {}) {
    this.#socket = socket;
    this.#listener = listener;
    socket[STREAM] = this;
    // A reset is one more way for a peer to close.
    socket.on("error", socket.destroy).on("data", MessageStream.#onData).on("close", MessageStream.#onClose);
    if (socket.allowHalfOpen) socket.on("end", MessageStream.#onClose);
  }

  // All sockets share these two listeners, since a pair of closures each would add a tenth to an idle match's memory.
  static readonly #onData = function (this: ReadSocket, chunk: Buffer): void {
    const stream = this[STREAM];
    if (stream) stream.#receive(chunk);
  };

  static readonly #onClose = function (this: ReadSocket): void {
    const stream = this[STREAM];
    if (!stream) return;
    if (stream.#peer === "open") stream.#peer = "closing";
    stream.#pump();
  };

  /** What has come and is not yet part of a handled message. */
  get unread(): Buffer {
    return this.#reader.unread;
  }

  get isEnded(): boolean {
    return this.#peer !== "open";
  }

  /** Reads every message from now on in this way, until the next `expect` or `hold`. */
  expect<Message>(expectation: Expectation<Message>): void {
    this.#expected = expectation;
    this.#pump();
  }

  /** Leaves what comes unread for now. */
  hold(): void {
    this.#expected = undefined;
  }

  /** For a connection that is being closed: whatever else comes is thrown away unread. */
  discard(): void {
    this.hold();
    this.#socket.off("data", MessageStream.#onData);
  }

  /** Gives the next message with its bytes, or nothing at the close or the deadline. Rejects with a `WireError`. */
  next<Message>(parser: Parser<Message>, timeoutMs: number): Promise<{ message: Message; bytes: Buffer } | undefined> {
    return new Promise((resolve, reject) => {
      const deadline = new Deadline(timeoutMs, () => stop());
      const finish = (): void => {
        deadline.stop();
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
      this.expect({
        parser(reader) {
          before = reader.unread;
          return parser(reader);
        },
        handle: (message: Message) => {
          finish();
          resolve({ message, bytes: Buffer.from(before.subarray(0, before.length - this.unread.length)) });
        },
      });
    });
  }

  #receive(chunk: Buffer): void {
    this.#reader.push(chunk);
    if (!this.#isBusy && chunk.length > USUAL_BYTES && this.#listener.waitForShare) this.#continueLater();
    else this.#pump();
    if (!this.#expected && this.unread.length > MOST_UNREAD_BYTES) this.#socket.pause();
  }

  #pump(allowed = this.#listener.waitForShare ? USUAL_MESSAGES : Number.POSITIVE_INFINITY): void {
    if (this.#isBusy) return;
    this.#isBusy = true;
    let handled = 0;
    try {
      while (handled < allowed && this.#step()) handled++;
    } catch (error) {
      this.hold();
      this.#onStop?.(error);
      this.#listener.failed?.(error);
    }
    this.#isBusy = false;
    if (handled === allowed) this.#continueLater();
    else if (this.#peer !== "open") this.#end();
    else if (this.#expected && this.#socket.isPaused()) this.#socket.resume();
  }

  /** Handles one message if all of it has come, and says whether it had. */
  #step(): boolean {
    const expected = this.#expected;
    const message = expected && this.#reader.read(expected.parser);
    if (message !== undefined) expected?.handle(message);
    return message !== undefined;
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
