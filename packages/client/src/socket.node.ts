// Node has a WebSocket of its own only from version 22.
import { WebSocket } from "ws";

/** A follower sends nothing, so without heartbeats only TCP keep-alive can show that the gateway has dropped it. */
const KEEP_ALIVE_MS = 15_000;
/** A silent connection never answers a close, and by default would keep the program running for 30 s more. */
const OPTIONS = { closeTimeout: 1000, perMessageDeflate: false };

export class Socket extends WebSocket {
  constructor(url: string) {
    super(url, OPTIONS);
    this.on("upgrade", ({ socket }) => socket.setKeepAlive(true, KEEP_ALIVE_MS));
  }
}
