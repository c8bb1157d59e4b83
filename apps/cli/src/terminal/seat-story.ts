import { drawFleet } from "@battleship/boards";
import { openSeat } from "@battleship/client";
import type { Fleet } from "@battleship/core";
import type { News } from "@battleship/sessions";
import { catchError, distinctUntilChanged, EMPTY, exhaustMap, from, interval, type Subscription } from "rxjs";
import { tellNews } from "./story.ts";
import { say, sayLines } from "./text.ts";

const TROUBLE_POLL_MS = 1000;

/** Tells one match to someone who fires with a client of their own. */
export class SeatStory {
  #seatUrl: string | undefined;
  #troubleWatch: Subscription | undefined;

  begin(seatUrl: string | undefined, fleet: Fleet): void {
    this.#seatUrl = seatUrl;
    if (seatUrl) say(`Your boards (keep this link to yourself): ${seatUrl}own_board.html`);
    else sayLines(`Your fleet:\n${drawFleet(fleet).trim()}`);
    say("Waiting for an opponent…");
  }

  tell(news: News): void {
    const line = tellNews(news);
    if (line) say(line);
    if (news.type !== "event" || news.event.type === "chat") return;
    this.#troubleWatch?.unsubscribe();
    if (news.event.type === "aimed" && news.event.player !== news.me && this.#seatUrl)
      this.#troubleWatch = watchTrouble(this.#seatUrl);
  }
}

/** While the gateway has a shot on its way to the player's server, says why it does not arrive. */
function watchTrouble(url: string): Subscription {
  const seat = openSeat({ url });
  const troubles = interval(TROUBLE_POLL_MS).pipe(
    exhaustMap(() => from(seat.state().then(({ trouble }) => trouble)).pipe(catchError(() => EMPTY))),
    distinctUntilChanged(),
  );
  return troubles.subscribe((trouble) => trouble && say(trouble));
}
