import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { accept, type Result, refuse } from "@battleship/core";
import { splitMessage } from "@battleship/http/wire";
import { causeOf, Deadline } from "@battleship/sockets";
import { statusOf } from "../dialect/replies.ts";
import { ownAddresses } from "../process/ports.ts";

const MAX_REPLY_BYTES = 64 * 1024;
/** How much silence ends a reply: one that is surely whole, one that seems so, and one that says nothing yet. */
const PAUSE_MS = { whole: 30, likely: 300, unlikely: 1000 };

/** Calls one server on this machine with a client's own bytes. */
export class ServerLine {
  readonly #port: number;
  /** Some servers neither declare a length nor close, and waiting for the close at every shot would take long. */
  #staysOpen = false;

  constructor(port: number) {
    this.#port = port;
  }

  /** Gives the raw reply, which is empty if the server just closed. */
  async call(request: string, timeoutMs: number): Promise<Result<string, "gone" | "hung">> {
    const socket = await reach(this.#port, timeoutMs);
    if (!socket.ok) return socket;
    const link = socket.value;
    return new Promise((resolve) => {
      let text = "";
      let pause: Deadline | undefined;
      const finish = (staysOpen: boolean): void => {
        pause?.stop();
        deadline.stop();
        link.removeAllListeners("close");
        this.#staysOpen = staysOpen;
        // A reset leaves the port free at once, which a server with a fixed port and no SO_REUSEADDR needs.
        if (!link.destroyed) link.resetAndDestroy();
        resolve(text || !staysOpen ? accept(text) : refuse("hung", `it did not answer within ${timeoutMs / 1000} s`));
      };
      const deadline = new Deadline(timeoutMs, () => finish(true));
      link.on("data", (chunk) => {
        text += chunk.toString("latin1");
        pause?.stop();
        if (text.length > MAX_REPLY_BYTES) finish(false);
        else pause = new Deadline(this.#pauseAfter(text), () => finish(true));
      });
      link.on("end", () => finish(false)).on("close", () => finish(false));
      link.write(request, "latin1");
    });
  }

  #pauseAfter(text: string): number {
    const { framing, hasBlankLine, body } = splitMessage(text);
    if (framing === "whole" && hasBlankLine) return PAUSE_MS.whole;
    if (body === "" && statusOf(text) && !/hit|miss/i.test(text)) return PAUSE_MS.unlikely;
    return this.#staysOpen ? PAUSE_MS.whole : PAUSE_MS.likely;
  }
}

async function reach(port: number, timeoutMs: number): Promise<Result<Socket, "gone">> {
  let cause: string | undefined;
  for (const host of ownAddresses()) {
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true }).on("error", () => {});
    try {
      await once(socket, "connect", { signal: AbortSignal.timeout(timeoutMs) });
      return accept(socket);
    } catch (error) {
      socket.destroy();
      cause ??= causeOf(error);
    }
  }
  return refuse("gone", `it cannot be reached on port ${port}: ${cause}`);
}
