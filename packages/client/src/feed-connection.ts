import type { MatchEvent } from "@battleship/core";
import { Observable } from "rxjs";
import { Socket } from "#socket";
import { ANSWER_MS } from "./request.ts";
import { watchSilence } from "./silence.ts";

const HEARTBEAT_SECONDS = 5;
/** Three heartbeats in a row must be missing. */
const SILENCE_MS = 3 * HEARTBEAT_SECONDS * 1000;

/** The feed closed the connection, with a WebSocket close code. */
export class FeedClosed extends Error {
  readonly code: number;
  readonly reason: string;

  constructor(code: number, reason: string) {
    super(`the feed closed with code ${code}`);
    this.code = code;
    this.reason = reason;
  }
}

/**
 * Emits an empty array when the connection opens, and then each frame of events. It never completes: it fails with
 * `FeedClosed` if the gateway closes the connection, and with an `Error` if it breaks or goes silent.
 */
export function connectToFeed(url: URL): Observable<MatchEvent[]> {
  const address = new URL(url.href.replace(/^http/, "ws"));
  address.searchParams.set("heartbeat", `${HEARTBEAT_SECONDS}`);
  return new Observable((subscriber) => {
    const socket = new Socket(address.href);
    const silence = watchSilence(ANSWER_MS, () => subscriber.error(new Error("the feed went silent")));
    // A gateway sends its first heartbeat at once. An older one sends none, and its silence is then no sign of trouble.
    let hasHeartbeat = false;
    socket.onopen = () => {
      silence.stop();
      subscriber.next([]);
    };
    socket.onmessage = ({ data }) => {
      if (subscriber.closed) return;
      const frame: MatchEvent[] = JSON.parse(String(data));
      hasHeartbeat ||= frame.length === 0;
      if (hasHeartbeat) silence.heard(SILENCE_MS);
      if (frame.length > 0) subscriber.next(frame);
    };
    socket.onerror = () => subscriber.error(new Error("the feed failed"));
    socket.onclose = ({ code, reason }) => subscriber.error(new FeedClosed(code, reason));
    return () => {
      silence.stop();
      socket.close();
    };
  });
}
