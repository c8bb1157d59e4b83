import type { Socket } from "node:net";
import { hangUp, peek } from "@battleship/sockets";

/** An owner that is there answers far sooner. */
const TAKING_MS = 2000;

/**
 * Joins a client's connection to one that was dialled to the owner, once the owner has taken it, and says whether it has.
 * Each side then sees the other close or reset just as it would with nobody in between. `head` goes first.
 */
export async function passStream(client: Socket, inner: Socket, head: Buffer | string = ""): Promise<boolean> {
  const isTaken = await peek(inner, TAKING_MS, () => ({ value: true, used: 1 }));
  if (!isTaken || client.destroyed) {
    inner.destroy();
    return client.destroyed;
  }
  client.allowHalfOpen = true;
  inner.write(head);
  client.pipe(inner).pipe(client, { end: false });
  inner.on("end", () => hangUp(client));
  const follow = (closed: Socket, other: Socket) => (): void => {
    if (closed.readableEnded && !closed.errored) hangUp(other);
    else if (!other.destroyed) other.resetAndDestroy();
  };
  client.on("error", client.destroy).on("close", follow(client, inner));
  inner.on("close", follow(inner, client));
  return true;
}
