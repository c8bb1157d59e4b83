import { type Board, type Fleet, type MatchView, type Player, targetOf } from "@battleship/core";
import { delay, filter, type Observable, Subject, takeUntil, tap } from "rxjs";
import { isEnding, type News, type Session, untilEnded } from "./session.ts";

export interface Playing {
  readonly fleet: Fleet;
  /** Called for each of this player's turns, one call at a time. Without it, the shots come from elsewhere. */
  takeTurn?(target: Board): Promise<unknown>;
  onNews?(news: News): void;
  /** How long to stay for the chat that follows the ending. */
  readonly lingerMs?: number;
}

export interface Played {
  /** Missing if the server closed before the match began. */
  readonly view?: MatchView;
  readonly me?: Player | undefined;
}

export type Verdict = "won" | "lost" | "undecided";

export function resultOf({ view, me }: Played): Verdict {
  const winner = view?.ended?.winner;
  if (!winner || !me) return "undecided";
  return winner === me ? "won" : "lost";
}

/** Plays one match to its end and closes the session. It does not wait for a turn that is still being taken. */
export async function playMatch(session: Session, { fleet, takeTurn, onNews, lingerMs }: Playing): Promise<Played> {
  let played: Played = {};
  let turns: Promise<unknown> = Promise.resolve();
  let isOver = false;
  try {
    await new Promise((resolve, reject) => {
      const hear = (news: News): void => {
        onNews?.(news);
        if (news.type === "lobby") return;
        const { view, me } = news;
        played = { view, me };
        if (news.type !== "turn" || view.turn !== me) return;
        turns = turns.then(() => isOver || view.ended || takeTurn?.(targetOf(view, me))).catch(reject);
      };
      const news = session.play(fleet);
      (lingerMs ? lingering(news, lingerMs) : untilEnded(news)).forEach(hear).then(resolve, reject);
    });
    return played;
  } finally {
    isOver = true;
    await session.close();
  }
}

function lingering(news: Observable<News>, ms: number): Observable<News> {
  const heard = new Subject<News>();
  return news.pipe(
    tap((item) => heard.next(item)),
    takeUntil(heard.pipe(filter(isEnding), delay(ms))),
  );
}
