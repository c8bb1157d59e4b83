import type { Cell, ChatLine, Fleet, MatchEvent, MatchView, Player, Rules } from "@battleship/core";
import type { Endpoint } from "@battleship/sockets";
import { type Observable, takeWhile } from "rxjs";

/** Where and as whom to play or watch. `tcp` outweighs `gateway`. */
export interface Venue {
  readonly tcp?: Endpoint | undefined;
  readonly gateway: URL;
  readonly password: string;
  readonly name?: string | undefined;
  readonly room?: string | undefined;
  readonly vs?: string | undefined;
}

/** What a client hears, alike for both protocols. `view` already includes the event. */
export type News =
  | { readonly type: "event"; readonly event: MatchEvent; readonly view: MatchView; readonly me: Player | undefined }
  | { readonly type: "turn"; readonly view: MatchView; readonly me: Player | undefined }
  | { readonly type: "lobby"; readonly line: ChatLine };

/** One player's way through one match. */
export interface Session {
  readonly rules: Rules;
  /** Places the fleet. The news completes when the server has no more to say, with or without an ending. */
  play(fleet: Fleet): Observable<News>;
  fire(cell: Cell): Promise<void>;
  say(text: string): Promise<void>;
  /** Gives up the match if it is not over. */
  close(): Promise<void>;
}

/** Stops after the ending, without waiting for the last chat and the close. */
export function untilEnded(news: Observable<News>): Observable<News> {
  return news.pipe(takeWhile((item) => item.type !== "event" || item.event.type !== "ended", true));
}
