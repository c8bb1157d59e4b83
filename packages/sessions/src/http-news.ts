import { followMatch, getMatch, type Seat } from "@battleship/client";
import { foldEvent, type MatchEvent, type MatchView, type Player, shotsFired } from "@battleship/core";
import { concatMap, defer, filter, from, mergeMap, Observable, of } from "rxjs";
import type { News, Venue } from "./session.ts";

/** The room's chat while the seat waits, and then its match. */
export function followSeat({ gateway, entry, onNotice }: Venue, seat: Seat): Observable<News> {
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
    // A resumed match is replayed from its start, but the player must not be asked to take its past turns again.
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

/** How many lines at the start of `now` were already in `before`. A seat's state has only the latest lines of chat. */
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
