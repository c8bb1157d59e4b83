import type { FollowOptions } from "@battleship/client";
import type { MatchEvent } from "@battleship/core";
import { Observable, Subscription } from "rxjs";

export type Link = "connecting" | "live" | "reconnecting";
export type FeedNews = MatchEvent | { readonly type: "link"; readonly link: Link };

/**
 * Follows a feed, and starts over after each outage and each redaction, because what was read before may no longer
 * be true: a gateway can come back with other data. Each time the link turns `live`, all events follow from the first.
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
      following = follow({ onStatus, onRedacted: begin }).subscribe({
        next: (event) => subscriber.next(event),
        error: (error) => subscriber.error(error),
        complete: () => subscriber.complete(),
      });
    }
    begin();
    return () => following.unsubscribe();
  });
}
