import type { Socket } from "node:net";
import { hangUp, peek } from "@battleship/sockets";

/** How long to wait for the owner to accept the connection. One that is running does so far sooner. */
const TAKING_MS = 2000;

/**
 * Joins a client's connection to `inner`, a connection to the room's owner, and sends `head` first. Each side then sees
 * the other close or reset as if nobody were in between. Gives false if the owner did not accept it.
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
