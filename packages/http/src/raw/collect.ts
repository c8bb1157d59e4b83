import type { Socket } from "node:net";
import { Deadline } from "@battleship/sockets";

export interface Collected {
  readonly text: string;
  readonly end: "enough" | "closed" | "deadline" | "too-large";
}

export interface Collecting {
  readonly maxBytes: number;
  readonly deadlineMs: number;
  /** How much more silence would show that this is all: 0 if it surely is, Infinity if it surely is not. */
  patienceMs(text: string): number;
}

/** Past this many pieces the text is judged only in a pause, so that a trickle costs linear time. */
const EAGER_PIECES = 512;
const PAUSE_MS = 20;

/** Reads one message from a peer whose framing cannot be trusted. */
export function collect(socket: Socket, { maxBytes, deadlineMs, patienceMs }: Collecting): Promise<Collected> {
  return new Promise((resolve) => {
    let text = "";
    let pieces = 0;
    let silence: Deadline | undefined;
    const deadline = new Deadline(deadlineMs, () => finish("deadline"));

    function finish(end: Collected["end"]): void {
      deadline.stop();
      silence?.stop();
      socket.off("data", receive).off("end", closed).off("close", closed);
      resolve({ text, end });
    }
    function closed(): void {
      finish("closed");
    }
    function judge(): void {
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
