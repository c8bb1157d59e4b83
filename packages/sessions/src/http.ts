import { once } from "node:events";
import { drawFleet } from "@battleship/boards";
import { GatewayError, openSeat, type Seat, takeSeat } from "@battleship/client";
import { accept, type Cell, CLASSIC, type Fleet, isSameCell, type MatchView, refuse } from "@battleship/core";
import { catchError, concatMap, from, Subject, takeUntil, takeWhile, tap } from "rxjs";
import { followSeat } from "./http-news.ts";
import {
  type Fired,
  isEnding,
  matchOver,
  type RemoteBoard,
  type Session,
  SHOT_REFUSALS,
  type Venue,
  WITHDRAWN,
} from "./session.ts";
import { whileSeated } from "./while-seated.ts";

/** A command that is told to stop waits no longer than this for a gateway that does not answer. */
const LEAVING_MS = 3000;

export async function openHttpSession(venue: Venue, remoteBoard?: RemoteBoard): Promise<Session> {
  const closed = new Subject<void>();
  let taking = venue.resumes ? sit(venue) : undefined;
  const heldFleet = (await (await taking)?.state())?.fleet ?? undefined;
  let view: MatchView | undefined;
  let isLeaving = false;
  /** After a network failure an entrant takes a new seat and goes on with the match, so `close` must not resign. */
  let willResume = false;
  const fail = (error: unknown): never => {
    willResume = venue.entry !== undefined;
    throw error;
  };
  const seat = (): Promise<Seat> => taking ?? Promise.reject(new Error("the fleet has not been placed yet"));
  return {
    rules: CLASSIC,
    heldFleet,
    play(fleet) {
      taking ??= sit(venue, fleet, remoteBoard);
      return from(taking).pipe(
        concatMap((taken) => {
          const news = followSeat(venue, taken);
          return venue.entry === undefined ? news : whileSeated(news, taken, () => isLeaving);
        }),
        catchError(fail),
        tap((news) => {
          willResume = false;
          if (news.type !== "lobby") view = news.view;
        }),
        takeWhile((news) => !(isLeaving && isEnding(news)), true),
        takeUntil(closed),
      );
    },
    seated: async () => (await seat()).url,
    fire: async (cell, hangUp) => (view?.ended ? matchOver(view) : fireFrom(await seat(), cell, hangUp).catch(fail)),
    say: async (text) => (await seat()).say(text),
    async close() {
      if (view?.ended) return closed.next();
      isLeaving = true;
      if (willResume) return closed.next();
      const late = once(AbortSignal.timeout(LEAVING_MS), "abort");
      // During a match the news stays open, so that the player hears of the resignation. Before one, no news will come.
      if (view) void late.then(() => closed.next());
      else closed.next();
      await Promise.race([taking?.then((taken) => taken.leave()).catch(() => undefined), late]);
    },
  };
}

async function sit(
  { gateway, name, room, vs, group, entry }: Venue,
  fleet?: Fleet,
  remote?: RemoteBoard,
): Promise<Seat> {
  const keeper = remote ? { server: remote.server } : { board: fleet && drawFleet(fleet) };
  const ticket = await takeSeat(
    gateway,
    { name, room, vs, group, entry, attended: true, ...keeper },
    remote?.adminToken,
  );
  // A gateway behind a proxy may not know its public URL, so the seat's URL is built on the one that has just worked.
  return openSeat({ ...ticket, url: new URL(ticket.url.slice(ticket.url.lastIndexOf("seats/")), gateway).href });
}

async function fireFrom(seat: Seat, cell: Cell, hangUp?: AbortSignal): Promise<Fired> {
  const request = new AbortController();
  // Some clients close their sending half at once and still read the reply, so only a shot that must wait is dropped.
  const withdraw = async (): Promise<void> => {
    const state = await seat.state().catch(() => undefined);
    const isOnTurn = state?.phase === "playing" && state.turn === state.player;
    const isAnswered = state?.phase === "ended" || state?.shots.opponent.some((shot) => isSameCell(shot, cell));
    if (!isOnTurn && !isAnswered) request.abort();
  };
  if (hangUp?.aborted) void withdraw();
  hangUp?.addEventListener("abort", withdraw);
  try {
    return accept(await seat.fire(cell, hangUp && request.signal));
  } catch (error) {
    if (request.signal.aborted) return WITHDRAWN;
    if (!(error instanceof GatewayError)) throw error;
    const code = SHOT_REFUSALS.find((known) => known === error.code);
    if (code) return refuse(code, error.message);
    throw error;
  } finally {
    hangUp?.removeEventListener("abort", withdraw);
  }
}
