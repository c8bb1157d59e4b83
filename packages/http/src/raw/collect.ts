import type { Socket } from "node:net";
import { Deadline } from "@battleship/sockets";

export interface Collected {
  readonly text: string;
  readonly end: "enough" | "closed" | "deadline" | "too-large";
}

export interface Collecting {
  readonly maxBytes: number;
  readonly deadlineMs: number;
  /** How long to wait for more after this text: 0 if it is surely complete, and Infinity if it surely is not. */
  patienceMs(text: string): number;
  /** On a gateway, a long text is parsed only after this resolves, so that one peer cannot hold up the others. */
  readonly waitForShare?: (() => Promise<void>) | undefined;
}

/** After this many pieces the text is parsed only in a pause. Parsing it after every byte would take quadratic time. */
const EAGER_PIECES = 512;
const PAUSE_MS = 20;
const LONG_TEXT = 1024;

/** Reads one message from a peer whose framing cannot be trusted. */
export function collect(socket: Socket, collecting: Collecting): Promise<Collected> {
  const { maxBytes, deadlineMs, patienceMs, waitForShare } = collecting;
  return new Promise((resolve) => {
    let text = "";
    let pieces = 0;
    let state: "reading" | "queued" | "finished" = "reading";
    let silence: Deadline | undefined;
    const deadline = new Deadline(deadlineMs, () => finish("deadline"));

    function finish(end: Collected["end"]): void {
      deadline.stop();
      silence?.stop();
      socket.off("data", receive).off("end", closed).off("close", closed);
      state = "finished";
      if (waitForShare && text.length > LONG_TEXT) waitForShare().then(() => resolve({ text, end }));
      else resolve({ text, end });
    }
    function closed(): void {
      finish("closed");
    }
    async function judge(): Promise<void> {
      if (waitForShare && text.length > LONG_TEXT) {
        if (state === "queued") return;
        state = "queued";
        await waitForShare();
        if (state !== "queued") return;
        state = "reading";
      }
      silence?.stop();
      const patience = patienceMs(text);
      if (patience === 0) finish("enough");
      else if (patience < deadlineMs) silence = new Deadline(patience, () => finish("enough"));
    }
    function receive(chunk: Buffer): void {
      silence?.stop();
      text += chunk.toString("latin1");
      if (text.length > maxBytes) finish("too-large");
      else if (++pieces <= EAGER_PIECES) judge();
      else silence = new Deadline(PAUSE_MS, judge);
    }
    socket.on("data", receive).on("end", closed).on("close", closed);
  });
}
