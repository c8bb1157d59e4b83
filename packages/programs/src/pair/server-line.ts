import { accept, type Result, refuse } from "@battleship/core";
import { collect } from "@battleship/http/raw";
import { isWhole, splitMessage } from "@battleship/http/wire";
import { statusOf } from "../dialect/replies.ts";
import { reach } from "../process/reach.ts";

/** Enough for a page with its pictures in it. */
const MAX_REPLY_BYTES = 1024 * 1024;
/** How long a silence must last before we take it for the end of a reply. */
const PAUSE_MS = {
  /** The reply has reached the length that it declares. */
  whole: 30,
  /** This server has never closed a connection, so a pause is its usual way to end a reply. */
  usual: 100,
  /** The reply has no declared length, but it has a result or a body. */
  likely: 1000,
  /** So far there is only a status line or headers. */
  unlikely: 2000,
};

/** Calls one server with a client's own bytes. */
export class ServerLine {
  /**
   * Whether only a pause showed the end of the latest reply. On a busy machine, more of it may have been on its
   * way.
   */
  wasCutShort = false;
  readonly #port: number;
  readonly #hosts: string[] | undefined;
  /** Some servers neither declare a length nor close, and waiting for the close at every shot would take long. */
  #hasEverClosed = false;

  /** With no host, the server is looked for at each address of this machine. */
  constructor(port: number, host?: string) {
    this.#port = port;
    this.#hosts = host === undefined ? undefined : [host];
  }

  /** Gives the raw reply, which is empty if the server just closed. */
  async call(request: string, timeoutMs: number): Promise<Result<string, "gone" | "hung">> {
    const reached = await reach(this.#port, timeoutMs, this.#hosts);
    if (!reached.ok) return reached;
    const socket = reached.value;
    socket.write(request, "latin1");
    const { text, end } = await collect(socket, {
      maxBytes: MAX_REPLY_BYTES,
      deadlineMs: timeoutMs,
      patienceMs: (sofar) => this.#pauseAfter(sofar),
    });
    // A reset leaves the port free at once, which a server with a fixed port and no SO_REUSEADDR needs.
    if (!socket.destroyed) socket.resetAndDestroy();
    this.#hasEverClosed ||= end === "closed";
    this.wasCutShort = end === "deadline" || (end === "enough" && !isWhole(splitMessage(text)));
    return text || end === "closed" ? accept(text) : refuse("hung", `it did not answer within ${timeoutMs / 1000} s`);
  }

  #pauseAfter(text: string): number {
    const message = splitMessage(text);
    if (isWhole(message)) return PAUSE_MS.whole;
    if (message.body === "" && statusOf(text) === 200 && !/hit|miss/i.test(text)) return PAUSE_MS.unlikely;
    return this.wasCutShort && !this.#hasEverClosed ? PAUSE_MS.usual : PAUSE_MS.likely;
  }
}
