import { GatewayError, type Seat } from "@battleship/client";
import {
  concatMap,
  connect,
  endWith,
  exhaustMap,
  ignoreElements,
  interval,
  merge,
  type Observable,
  of,
  takeUntil,
} from "rxjs";
import { isEnding, type News } from "./session.ts";

const CHECK_MS = 3000;

/**
 * Passes the news on, but fails once another command with the same entry code has taken over the seat. The match's
 * feed does not report that. Without this check, the older command would watch the match to its end, take a new seat,
 * and so throw the newer command out.
 */
export function whileSeated(news: Observable<News>, seat: Seat, isLeaving: () => boolean): Observable<News> {
  async function check(): Promise<void> {
    await seat.state().catch((error) => {
      if (error instanceof GatewayError && error.isRefusal && error.status === 404 && !isLeaving()) throw error;
    });
  }
  const checks = interval(CHECK_MS).pipe(exhaustMap(check), ignoreElements());
  return news.pipe(
    concatMap((item) => (isEnding(item) ? check().then(() => item) : of(item))),
    connect((told) => merge(told, checks.pipe(takeUntil(told.pipe(ignoreElements(), endWith(true)))))),
  );
}
