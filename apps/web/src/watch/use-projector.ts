import { followRoom, type GatewayError } from "@battleship/client";
import { useEffect, useState } from "preact/hooks";
import { type FeedNews, followAfresh, type Link } from "../feed.ts";
import { readMatches } from "../match-list.tsx";
import { GATEWAY, type Where } from "../route.ts";
import { Projector, RESULTS_LISTED, type Showing } from "./projector.ts";

const TICK_MS = 250;

export interface LiveShowing extends Showing {
  readonly link: Link;
  readonly refusal?: GatewayError;
}

/** What a room's projector shows now. */
export function useProjector(where: Where): LiveShowing {
  const [showing, setShowing] = useState<LiveShowing>({ link: "connecting", featured: undefined, results: [] });
  useEffect(() => {
    const update = (change: Partial<LiveShowing>): void => setShowing((last) => ({ ...last, ...change }));
    let listening = new Projector();
    /** After an outage this is unset, so the screen stays as it is, until the earlier results have been read again. */
    let deciding: Projector | undefined;

    async function beginAgain(): Promise<void> {
      const projector = new Projector();
      [listening, deciding] = [projector, undefined];
      const earlier = await readMatches(where, "ended", RESULTS_LISTED).catch(() => undefined);
      projector.recall(earlier?.matches ?? []);
      if (projector === listening) deciding = projector;
    }
    function hear(news: FeedNews): void {
      if (news.type === "link") {
        update({ link: news.link });
        if (news.link === "live") beginAgain();
      } else {
        listening.hear(news, performance.now());
      }
    }
    function tick(): void {
      const next = deciding?.tick(performance.now());
      setShowing((last) =>
        !next || (next.featured === last.featured && next.results === last.results) ? last : { ...last, ...next },
      );
    }

    const ticking = setInterval(tick, TICK_MS);
    const subscription = followAfresh((options) => followRoom(GATEWAY, { ...options, ...where })).subscribe({
      next: hear,
      error: (refusal) => update({ refusal }),
    });
    return () => {
      clearInterval(ticking);
      subscription.unsubscribe();
    };
  }, [where.room, where.tournament]);
  return showing;
}
