import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { Deadline } from "@battleship/sockets";
import type { WebSocket } from "ws";
import { frameOf } from "./frame-batcher.ts";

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

const NO_EVENTS = frameOf("[]");

/** A browser cannot see pings, so a spectator may ask for an empty frame now and at every interval. */
export function sendHeartbeats(webSocket: WebSocket, socket: Duplex, intervalMs: number): void {
  socket.write(NO_EVENTS);
  const timer = setInterval(() => {
    // Frames that are still on their way say as much, and nothing must pile up behind them.
    if (webSocket.readyState === webSocket.OPEN && socket.writableLength === 0) socket.write(NO_EVENTS);
  }, intervalMs).unref();
  webSocket.on("close", () => clearInterval(timer));
}
