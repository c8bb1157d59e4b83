import { drawFleet } from "@battleship/boards";
import { followMatch, GatewayError, type Seat, takeSeat } from "@battleship/client";
import { CLASSIC, foldEvent, type MatchEvent, type MatchView, type Player } from "@battleship/core";
import { concatMap, defer, from, mergeMap, Observable, of, tap } from "rxjs";
import type { News, Session, Venue } from "./session.ts";

export function openHttpSession({ gateway, name, room, vs }: Venue): Session {
  let seat: Promise<Seat> | undefined;
  let isOver = false;
  return {
    rules: CLASSIC,
    play(fleet) {
      seat = takeSeat(gateway, { name, room, vs, board: drawFleet(fleet) });
      return from(seat).pipe(
        concatMap((taken) => followSeat(gateway, taken)),
        tap((news) => {
          isOver = news.type === "event" && news.view.ended !== undefined;
        }),
      );
    },
    async fire(cell) {
      await (await seat)?.fire(cell).catch((error) => {
        // The feed tells how the match ended.
        if (!(error instanceof GatewayError && error.code === "ended")) throw error;
      });
    },
    say: async (text) => (await seat)?.say(text),
    close: async () => (isOver ? undefined : seat?.then((taken) => taken.leave()).catch(() => undefined)),
  };
}

/** The room's chat while the seat waits, and then its match. */
export function followSeat(gateway: URL, seat: Seat): Observable<News> {
  return new Observable<News>((subscriber) => {
    const waiting = new AbortController();
    let heard: string[] = [];
    const paired = seat.paired(({ chat }) => {
      const lines = chat.map((line) => JSON.stringify(line));
      for (const line of chat.slice(overlap(heard, lines))) subscriber.next({ type: "lobby", line });
      heard = lines;
    }, waiting.signal);
    from(paired)
      .pipe(concatMap(({ match, player }) => asNews(followMatch(gateway, match), player)))
      .subscribe(subscriber);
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
