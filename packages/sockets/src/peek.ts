import type { Socket } from "node:net";
import { Deadline } from "./deadline.ts";

/** What a connection's first bytes say, and how many of them that uses up. */
export interface Peeked<Value> {
  readonly value: Value;
  readonly used: number;
}

/**
 * Reads until `parse` gives something, and leaves the socket paused with the unused bytes put back.
 * Gives nothing if the peer closes or the time is up first. `parse` must decide within a bounded number of bytes.
 */
export function peek<Value>(
  socket: Socket,
  ms: number,
  parse: (bytes: Buffer) => Peeked<Value> | undefined,
): Promise<Peeked<Value> | undefined> {
  return new Promise((resolve) => {
    let bytes = Buffer.alloc(0);
    const giveUp = (): void => finish(undefined);
    const deadline = new Deadline(ms, giveUp);

    function take(chunk: Buffer): void {
      bytes = Buffer.concat([bytes, chunk]);
      const peeked = parse(bytes);
      if (peeked) finish(peeked);
    }

    function finish(peeked: Peeked<Value> | undefined): void {
      deadline.stop();
      socket.off("data", take).off("end", giveUp).off("close", giveUp).pause();
      if (peeked && peeked.used < bytes.length) socket.unshift(bytes.subarray(peeked.used));
      resolve(peeked);
    }

    socket.on("error", socket.destroy).on("data", take).on("end", giveUp).on("close", giveUp).resume();
  });
}
