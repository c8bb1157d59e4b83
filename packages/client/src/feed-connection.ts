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
 * The frames of one connection, after an empty one that marks its opening. It never completes: it fails with
 * `FeedClosed`, or with an `Error` if the connection breaks or goes silent.
 */
export function connectToFeed(url: URL): Observable<MatchEvent[]> {
  const address = new URL(url.href.replace(/^http/, "ws"));
  address.searchParams.set("heartbeat", `${HEARTBEAT_SECONDS}`);
  return new Observable((subscriber) => {
    const socket = new Socket(address.href);
    const silence = watchSilence(ANSWER_MS, () => subscriber.error(new Error("the feed went silent")));
    // The first heartbeat comes with the opening. From a gateway that sends none, silence means only that nobody plays.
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
