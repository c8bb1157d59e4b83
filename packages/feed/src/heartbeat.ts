import type { Socket } from "node:net";
import { Deadline } from "@battleship/sockets";
import type { WebSocket } from "ws";

/** Pings a spectator, and drops it if a ping is still unanswered when the next is due. */
export function keepAlive(webSocket: WebSocket, socket: Socket, pingMs: number): void {
  const flushed = (): number => socket.bytesWritten - socket.writableLength;
  let unanswered: { readonly flushed: number; readonly wasBehind: boolean } | undefined;
  const nextPing = new Deadline(pingMs, () => {
    // A reader deep in history has not reached the ping yet. It is alive as long as it reads.
    const isCatchingUp = unanswered?.wasBehind && flushed() > unanswered.flushed;
    if (unanswered && !isCatchingUp) return webSocket.terminate();
    unanswered = { flushed: flushed(), wasBehind: socket.writableLength > 0 };
    webSocket.ping();
    nextPing.restart();
  });
  webSocket.on("close", () => nextPing.stop());
  webSocket.on("pong", () => {
    unanswered = undefined;
  });
  // ws would queue a pong for every ping, without bound if the client never reads.
  webSocket.on("ping", (data) => socket.writableNeedDrain || webSocket.pong(data));
}
