import { followMatch } from "@battleship/client";
import { type Board, foldEvent, type MatchEvent, type MatchView, makeBoard } from "@battleship/core";
import { useEffect, useState } from "preact/hooks";
import { audit, tap, timer } from "rxjs";
import { GATEWAY } from "./route.ts";

export interface Followed {
  readonly link: "connecting" | "live" | "reconnecting" | "not-found";
  readonly events: readonly MatchEvent[];
  readonly view: MatchView | undefined;
}

/** However fast the events come, the page is drawn at most this often, and a large board less often. */
const FRAME_MS = 30;
const FRAME_MS_A_CELL = 0.05;
const NOTHING_YET: Followed = { link: "connecting", events: [], view: undefined };

export function useMatch(id: string): Followed {
  const [followed, setFollowed] = useState(NOTHING_YET);
  useEffect(() => {
    const events: MatchEvent[] = [];
    let view: MatchView | undefined;
    const update = (change: Partial<Followed>): void => setFollowed((last) => ({ ...last, ...change }));
    setFollowed(NOTHING_YET);
    const subscription = followMatch(GATEWAY, id, { onStatus: (link) => update({ link }) })
      .pipe(
        tap((event) => {
          events.push(event);
          view = foldEvent(view, event);
        }),
        audit(() => timer(Math.max(FRAME_MS, (view?.boards[0].marks.length ?? 0) * FRAME_MS_A_CELL))),
      )
      .subscribe({
        next: () => update({ events: events.slice(), view: view && snapshotOf(view) }),
        error: () => update({ link: "not-found" }),
      });
    return () => subscription.unsubscribe();
  }, [id]);
  return followed;
}

/** The fold goes on changing the view, and all parts of the page must draw the same moment. */
function snapshotOf(view: MatchView): MatchView {
  const [first, second] = view.boards;
  const copy = ({ rules, shots }: Board): Board => makeBoard(rules, shots);
  return { ...view, boards: [copy(first), copy(second)], wasted: [...view.wasted], chat: view.chat.slice() };
}
