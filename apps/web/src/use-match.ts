import { followMatch, type GatewayError } from "@battleship/client";
import { copyView, foldEvent, type MatchEvent, type MatchView } from "@battleship/core";
import { useEffect, useState } from "preact/hooks";
import { audit, filter, type Observable, retry, tap, timer } from "rxjs";
import { type FeedNews, followAfresh, type Link } from "./feed.ts";
import { GATEWAY } from "./route.ts";

export interface Followed {
  /** It is `closed` once the match and its chat are over. */
  readonly link: Link | "closed";
  readonly events: readonly MatchEvent[];
  readonly view?: MatchView | undefined;
  readonly refusal?: GatewayError | undefined;
}

/** However fast the events come, the page is drawn at most this often, and a large board less often. */
const FRAME_MS = 30;
const FRAME_MS_A_CELL = 0.05;
/** A match that is not found is asked for again, since the gateway may have been started on the wrong data. */
const RETRY_MS = 5000;
const NOTHING_YET: Followed = { link: "connecting", events: [] };

export function useMatch(id: string | undefined, frameMs = FRAME_MS): Followed {
  const [followed, setFollowed] = useState(NOTHING_YET);
  useEffect(() => {
    setFollowed(NOTHING_YET);
    if (id === undefined) return undefined;
    let events: MatchEvent[] = [];
    let view: MatchView | undefined;
    const update = (change: Partial<Followed>): void => setFollowed((last) => ({ ...last, ...change }));
    function hear(news: FeedNews): void {
      if (news.type === "link") {
        update({ link: news.link });
        return;
      }
      if (news.type === "started") events = [];
      events.push(news);
      view = foldEvent(view, news);
    }
    const subscription = followAfresh((options) => followMatch(GATEWAY, id, options))
      .pipe(
        tap({ next: hear, error: (refusal) => setFollowed({ ...NOTHING_YET, refusal }) }),
        retry({ delay: RETRY_MS }),
        filter(({ type }) => type !== "link"),
        audit(() => nextBeat(Math.max(frameMs, (view?.boards[0].marks.length ?? 0) * FRAME_MS_A_CELL))),
      )
      .subscribe({
        // `foldEvent` changes the view in place, so the page gets a copy, and all of its parts draw the same moment.
        next: () => update({ events: events.slice(), view: view && copyView(view), refusal: undefined }),
        complete: () => update({ link: "closed" }),
      });
    return () => subscription.unsubscribe();
  }, [id]);
  return followed;
}

/** All matches on a page wait for the same beat, so that the browser draws them in one frame and not one each. */
function nextBeat(everyMs: number): Observable<unknown> {
  return timer(everyMs - (performance.now() % everyMs));
}
