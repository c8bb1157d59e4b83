import type { Seat, SeatState } from "@battleship/client";
import type { ChatLine, Fleet, Player } from "@battleship/core";
import { useEffect, useRef, useState } from "preact/hooks";
import { usePolled } from "../use-polled.ts";

const POLL_MS = 2000;

export interface Place {
  readonly match: string;
  readonly player: Player;
  readonly fleet: Fleet | null;
}

export interface SeatNews {
  /** A new object each time that the gateway answers. */
  readonly state: SeatState | undefined;
  /** Set once there is an opponent. It stays when the seat is gone, so that the result can still be shown. */
  readonly place: Place | undefined;
  /** What was said in the room before the match. */
  readonly roomChat: readonly ChatLine[];
  readonly isAway: boolean;
  /** Why the seat is no longer there, if it is not. */
  readonly whyGone: string | undefined;
}

/** Polls a seat's state. While `isWilling`, it also tells the gateway that the player is there to be paired. */
export function useSeat(seat: Seat, isWilling: boolean): SeatNews {
  const [news, setNews] = useState<unknown>();
  const { value: state, isAway = false, refusal } = usePolled(() => seat.state(), POLL_MS, seat.url, news);
  const place = useRef<Place | undefined>(undefined);
  const roomChat = useRef<readonly ChatLine[]>([]);
  if (state?.match && state.player) place.current ??= { match: state.match, player: state.player, fleet: state.fleet };
  if (state?.phase === "waiting") roomChat.current = state.chat;

  // The seat is paired only while this request is open, so nobody is paired with a tab that was closed.
  const isWaiting = isWilling && !isAway && state?.phase === "waiting";
  const [failure, setFailure] = useState<unknown>();
  useEffect(() => {
    if (!isWaiting) return undefined;
    const waiting = new AbortController();
    let retry: ReturnType<typeof setTimeout> | undefined;
    const hear = (heard: SeatState): void => {
      roomChat.current = heard.chat;
      setNews(heard);
    };
    seat.paired(hear, waiting.signal).then(setNews, (error) => {
      if (!waiting.signal.aborted) retry = setTimeout(setFailure, POLL_MS, error);
    });
    return () => {
      waiting.abort();
      clearTimeout(retry);
    };
  }, [isWaiting, failure]);

  const whyGone = refusal?.status === 404 ? explainLoss(refusal.message) : undefined;
  return { state, place: place.current, roomChat: roomChat.current, isAway, whyGone };
}

/** The gateway names the cause if the seat was taken away. Any other message is meant for programs. */
function explainLoss(message: string): string {
  const cause = /^this seat is gone: (.*)/.exec(message)?.[1];
  return cause ? `It was taken away: ${cause.replace(/\.$/, "")}.` : "It was given up, or left idle for too long.";
}
