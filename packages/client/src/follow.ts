import type { MatchEvent } from "@battleship/core";
import {
  catchError,
  concat,
  concatMap,
  defer,
  EMPTY,
  filter,
  from,
  mergeAll,
  type Observable,
  of,
  retry,
  tap,
  throwError,
  timer,
} from "rxjs";
import { connectToFeed, FeedClosed } from "./feed-connection.ts";
import { getEvents, getMatch, listMatches, type Whereabouts } from "./matches.ts";
import { backoffMs, isTransient, urlAt } from "./request.ts";
import { RoomProgress } from "./room-progress.ts";

export interface FollowOptions {
  /** Called with `live` each time the feed connects, and with `reconnecting` each time it is lost. */
  readonly onStatus?: ((status: "live" | "reconnecting") => void) | undefined;
  /** Called when the operator has removed text from a match. If you show what came before, read it again. */
  readonly onRedacted?: ((match: string) => void) | undefined;
}

const MATCH_OVER = 1000;
const REDACTED = 4000;

/**
 * One match's events from just after `after`, stored and live alike, with no gap or repeat through any number of
 * reconnections. It completes a few seconds after the end, and fails if there is no such match.
 */
export function followMatch(
  gateway: string | URL,
  match: string,
  options: FollowOptions & { readonly after?: number } = {},
): Observable<MatchEvent> {
  return defer(() => {
    let after = options.after ?? 0;
    let hasEnded = false;
    // A proxy may close with the same code in mid-match. So unless we have seen `ended`, the API is asked to
    // confirm it.
    const isOver = async (error: unknown): Promise<boolean> =>
      error instanceof FeedClosed && error.code === MATCH_OVER && (hasEnded || hasNoMore(gateway, match, after));
    const frames = defer(() => connectToFeed(urlAt(gateway, "feed", { match, after }))).pipe(
      catchError((error) => from(isOver(error)).pipe(concatMap((over) => (over ? EMPTY : throwError(() => error))))),
    );
    // A browser is not told why an upgrade failed, so the API is asked.
    return keepConnected(frames, () => getMatch(gateway, match), options).pipe(
      mergeAll(),
      tap(({ seq, type }) => {
        after = seq;
        hasEnded ||= type === "ended";
      }),
    );
  });
}

/**
 * A room's events: those so far of its live matches, then everything new. After a reconnection it fills in
 * what it missed, whole matches included. It never completes. With no `room` or `tournament` it follows the public one.
 */
export function followRoom(gateway: string | URL, options: FollowOptions & Whereabouts = {}): Observable<MatchEvent> {
  return defer(() => {
    const where = { room: options.room, tournament: options.tournament };
    const progress = new RoomProgress(gateway, where);
    const frames = defer(() => progress.markStart()).pipe(
      concatMap(() => connectToFeed(urlAt(gateway, "feed", where))),
      // What was missed is fetched once the new socket is open, and goes ahead of its frames.
      concatMap((frame) => (frame.length === 0 ? concat(of(frame), progress.missed()) : of(frame))),
    );
    return keepConnected(frames, () => listMatches(gateway, { ...where, limit: 1 }), options).pipe(
      mergeAll(),
      filter((event) => progress.advance(event)),
    );
  });
}

/** Whether a match has ended with no event past `after`. */
async function hasNoMore(gateway: string | URL, match: string, after: number): Promise<boolean> {
  const { status } = await getMatch(gateway, match);
  return status === "ended" && (await getEvents(gateway, match, after)).length === 0;
}

/** Reconnects after every failure, unless `probe` is refused for good, as it is for a match that does not exist. */
function keepConnected(
  frames: Observable<MatchEvent[]>,
  probe: () => Promise<unknown>,
  { onStatus, onRedacted }: FollowOptions,
): Observable<MatchEvent[]> {
  const pause = async (error: unknown, failures: number): Promise<number> => {
    // The gateway is still there after a redaction, so that is no outage to report or to wait out.
    if (error instanceof FeedClosed && error.code === REDACTED) {
      onRedacted?.(error.reason);
      return 0;
    }
    onStatus?.("reconnecting");
    await probe().catch((error) => (isTransient(error) ? undefined : Promise.reject(error)));
    return backoffMs(failures);
  };
  return frames.pipe(
    retry({
      resetOnSuccess: true,
      delay: (error, failures) => from(pause(error, failures)).pipe(concatMap((ms) => timer(ms))),
    }),
    tap((frame) => frame.length === 0 && onStatus?.("live")),
  );
}
