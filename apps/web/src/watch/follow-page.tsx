import { listMatches } from "@battleship/client";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Arena } from "../arena.tsx";
import { JoinGuide } from "../join-guide.tsx";
import { Interlude, Reconnecting } from "../parts.tsx";
import { GATEWAY } from "../route.ts";
import { useMatch } from "../use-match.ts";
import { usePolled } from "../use-polled.ts";
import { NoMatchYet } from "./match-page.tsx";
import { useReferee } from "./referee.tsx";

/** How long a result stays up before the next match takes the screen. */
const RESULT_MS = 5000;

async function nextMatch(room: string | undefined): Promise<string | undefined> {
  const live = await listMatches(GATEWAY, { room, status: "live", limit: 1 });
  return (live.matches[0] ?? (await listMatches(GATEWAY, { room, limit: 1 })).matches[0])?.id;
}

/** For a projector: shows a room's match to its end, and then moves on by itself. */
export function FollowPage({ room }: { readonly room: string | undefined }): VNode {
  const next = usePolled(() => nextMatch(room), 1000, room);
  const [shown, setShown] = useState<{ id: string; isDone: boolean }>();
  if (next.value && next.value !== shown?.id && (shown?.isDone ?? true)) setShown({ id: next.value, isDone: false });

  if (shown) return <Featured key={shown.id} id={shown.id} onDone={() => setShown({ id: shown.id, isDone: true })} />;
  return (
    <div class="stack">
      <Reconnecting when={next.trouble !== undefined} />
      <Interlude isBusy title="Waiting for a match">
        <p class="quiet">The next one in this room appears here by itself.</p>
      </Interlude>
      <JoinGuide room={room} />
    </div>
  );
}

function Featured({ id, onDone }: { readonly id: string; onDone(): void }): VNode {
  const followed = useMatch(id);
  const referee = useReferee(id);
  const { view, link } = followed;
  const isOver = view?.ended !== undefined || link === "not-found";
  useEffect(() => {
    const timer = isOver ? setTimeout(onDone, RESULT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isOver]);

  if (!view) return <NoMatchYet {...followed} />;
  return (
    <div class="stack stage projector">
      <Reconnecting when={link === "reconnecting"} />
      <Arena view={view} fleets={view.ended?.fleets ?? referee.fleets} />
      <footer class="ticker">
        <ChatLog lines={view.chat} />
        {referee.control}
      </footer>
    </div>
  );
}
