// Node has a WebSocket of its own only from version 22.
import { WebSocket } from "ws";

/** A follower sends nothing, and would never learn that the gateway had given up on a dropped network. */
const KEEP_ALIVE_MS = 15_000;

export class Socket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.on("upgrade", ({ socket }) => socket.setKeepAlive(true, KEEP_ALIVE_MS));
  }
}
