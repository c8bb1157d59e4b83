import { followRoom, type GatewayError } from "@battleship/client";
import { useEffect, useState } from "preact/hooks";
import { type FeedNews, followAfresh, type Link } from "../feed.ts";
import { readMatches } from "../match-list.tsx";
import { GATEWAY, type Where } from "../route.ts";
import { Director, type Programme, RESULTS_LISTED } from "./director.ts";

const TICK_MS = 250;

export interface Broadcast extends Programme {
  readonly link: Link;
  readonly refusal?: GatewayError;
}

/** What a room's projector shows now. */
export function useProgramme(where: Where): Broadcast {
  const [broadcast, setBroadcast] = useState<Broadcast>({ link: "connecting", featured: undefined, results: [] });
  useEffect(() => {
    const update = (change: Partial<Broadcast>): void => setBroadcast((last) => ({ ...last, ...change }));
    let listening = new Director();
    /** After an outage the screen stays as it is until the new director has the earlier results. */
    let directing: Director | undefined;

    async function beginAgain(): Promise<void> {
      const director = new Director();
      [listening, directing] = [director, undefined];
      const earlier = await readMatches(where, "ended", RESULTS_LISTED).catch(() => undefined);
      director.recall(earlier?.matches ?? []);
      if (director === listening) directing = director;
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
      const next = directing?.tick(performance.now());
      setBroadcast((last) =>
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
  return broadcast;
}
