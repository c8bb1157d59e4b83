import { once } from "node:events";
import { drawFleet } from "@battleship/boards";
import { followMatch, GatewayError, getMatch, openSeat, type Seat, takeSeat } from "@battleship/client";
import {
  accept,
  type Cell,
  CLASSIC,
  type Fleet,
  foldEvent,
  isSameCell,
  type MatchEvent,
  type MatchView,
  type Player,
  refuse,
  shotsFired,
} from "@battleship/core";
import { catchError, concatMap, defer, filter, from, mergeMap, Observable, of, Subject, takeUntil, tap } from "rxjs";
import {
  type Fired,
  matchOver,
  type News,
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
  /** An entrant's next seat goes on with the match, so a failure on the way to the gateway must not resign it. */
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
        takeUntil(closed),
      );
    },
    seated: async () => (await seat()).url,
    fire: async (cell, hangUp) => (view?.ended ? matchOver(view) : fireFrom(await seat(), cell, hangUp).catch(fail)),
    say: async (text) => (await seat()).say(text),
    async close() {
      if (view?.ended) return;
      isLeaving = true;
      if (willResume) return closed.next();
      const late = once(AbortSignal.timeout(LEAVING_MS), "abort");
      // A live match's news goes on to tell of the resignation. A seat that is given up has none to tell.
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
  // A gateway behind a proxy may not know its own URL, and the one that has just worked is sure to be right.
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

/** The room's chat while the seat waits, and then its match. */
function followSeat({ gateway, entry, onNotice }: Venue, seat: Seat): Observable<News> {
  return new Observable<News>((subscriber) => {
    const waiting = new AbortController();
    let heard: string[] = [];
    const paired = seat.paired(({ chat }) => {
      const lines = chat.map((line) => JSON.stringify(line));
      for (const line of chat.slice(overlap(heard, lines))) subscriber.next({ type: "lobby", line });
      heard = lines;
    }, waiting.signal);
    let isLost = false;
    const onStatus = (status: string): void => {
      if (isLost === (status !== "live")) return;
      isLost = !isLost;
      onNotice?.(isLost ? "The gateway's feed cannot be reached. Trying again…" : "The gateway is back.");
    };
    // A match that is taken up is told from its start, but the turns that are past must not be played again.
    const shotsBefore = async (match: string): Promise<number> =>
      entry !== undefined && seat.match ? (await getMatch(gateway, match)).shots : 0;
    const begun = paired.then(async (pairing) => ({ ...pairing, shots: await shotsBefore(pairing.match) }));
    const newsOf = ({ match, player, shots }: Awaited<typeof begun>): Observable<News> =>
      asNews(followMatch(gateway, match, { onStatus }), player).pipe(
        filter((news) => news.type !== "turn" || shotsFired(news.view) >= shots),
      );
    from(begun).pipe(concatMap(newsOf)).subscribe(subscriber);
    return () => waiting.abort();
  });
}

/** The state has only the latest lines, so what is new is what follows the part that both lists share. */
function overlap(before: readonly string[], now: readonly string[]): number {
  const start = before.findIndex((_, from) => before.slice(from).every((line, index) => line === now[index]));
  return start < 0 ? 0 : before.length - start;
}

/** Folds one match's events, and announces each turn as CSE 132 does. */
export function asNews(events: Observable<MatchEvent>, me?: Player): Observable<News> {
  return defer(() => {
    let view: MatchView | undefined;
    return events.pipe(
      mergeMap((event) => {
        view = foldEvent(view, event);
        const told: News = { type: "event", event, view, me };
        const isBeaten = view.boards.some(({ hitsLeft }) => hitsLeft === 0);
        const passesTurn = event.type === "started" || (event.type === "shot" && !isBeaten);
        return passesTurn ? of<News[]>(told, { type: "turn", view, me }) : of(told);
      }),
    );
  });
}
