import type { Duplex } from "node:stream";
import { Deadline } from "./deadline.ts";

const GRACE_MS = 5000;

/** Sends what is unsent and closes, but does not wait for ever on a peer that will not. */
export function hangUp(socket: Duplex, lastWords: Uint8Array | string = ""): void {
  if (socket.destroyed || socket.writableEnded) return;
  // Unread input would turn the close into a reset, which can destroy the last words.
  socket.resume().end(lastWords);
  const grace = new Deadline(GRACE_MS, () => socket.destroy());
  socket.once("close", () => grace.stop());
}

/** Calls back when the peer closes, or closes its sending half. Gives the function that stops watching. */
export function whenHungUp(socket: Duplex, then: () => void): () => void {
  socket.on("end", then).on("close", then);
  return () => void socket.off("end", then).off("close", then);
}
