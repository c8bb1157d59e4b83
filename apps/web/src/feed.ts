import type { FollowOptions } from "@battleship/client";
import type { MatchEvent } from "@battleship/core";
import { Observable, Subscription } from "rxjs";

export type Link = "connecting" | "live" | "reconnecting";
export type FeedNews = MatchEvent | { readonly type: "link"; readonly link: Link };

/**
 * Follows a feed, and begins again from its start after each outage: a gateway may come back with other data, or
 * with a name removed, so nothing from before is built on. After the link turns `live`, the whole story follows.
 */
export function followAfresh(follow: (options: FollowOptions) => Observable<MatchEvent>): Observable<FeedNews> {
  return new Observable((subscriber) => {
    let following = Subscription.EMPTY;
    function begin(): void {
      let wasLost = false;
      const onStatus = (link: Link): void => {
        if (link === "live" && wasLost) {
          begin();
          return;
        }
        wasLost = link !== "live";
        subscriber.next({ type: "link", link });
      };
      following.unsubscribe();
      following = follow({ onStatus }).subscribe({
        next: (event) => subscriber.next(event),
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      });
    }
    begin();
    return () => following.unsubscribe();
  });
}
