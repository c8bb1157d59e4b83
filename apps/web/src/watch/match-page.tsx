import { foldEvents, type MatchEvent, summarize } from "@battleship/core";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Arena } from "../arena.tsx";
import { Interlude, Reconnecting } from "../parts.tsx";
import { linkTo } from "../route.ts";
import { type Followed, useMatch } from "../use-match.ts";
import { useReferee } from "./referee.tsx";
import { Scrubber } from "./scrubber.tsx";

/** Browsers refuse a page that rewrites its address for every step of a drag. */
const ADDRESS_DELAY_MS = 200;

export function MatchPage({ id, startAt }: { readonly id: string; readonly startAt: number | undefined }): VNode {
  const followed = useMatch(id);
  const referee = useReferee(id);
  const [shot, setShot] = useState(startAt);
  const link = linkTo(`match/${id}`, { shot });
  useEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", link), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [link]);

  const { view, events } = followed;
  if (!view) return <NoMatchYet {...followed} />;
  const shown = (shot !== undefined && foldEvents(eventsUntil(events, shot))) || view;
  return (
    <div class="stack stage">
      <Reconnecting when={followed.link === "reconnecting"} />
      <Arena view={shown} fleets={view.ended?.fleets ?? referee.fleets} />
      <div class="sides">
        <section class="card stack">
          <Scrubber shots={summarize(view).shots} shot={shot} isLive={!view.ended} onSeek={setShot} />
          <input
            class="share"
            readOnly
            aria-label="Link to this moment"
            value={new URL(link, location.href).href}
            onFocus={(event) => event.currentTarget.select()}
          />
          {!view.ended && referee.control}
        </section>
        <section class="card stack">
          <h2>Chat</h2>
          <ChatLog lines={shown.chat} />
        </section>
      </div>
    </div>
  );
}

export function NoMatchYet({ link }: Followed): VNode {
  if (link !== "not-found")
    return <Interlude isBusy title={link === "reconnecting" ? "Reconnecting…" : "Loading the match…"} />;
  return (
    <Interlude title="No such match">
      <p class="quiet">The link may be cut short, or the gateway no longer keeps this match.</p>
      <a class="button" href={linkTo("")}>
        See all matches
      </a>
    </Interlude>
  );
}

function eventsUntil(events: readonly MatchEvent[], shots: number): readonly MatchEvent[] {
  const next = events.filter(({ type }) => type === "shot")[shots];
  return next ? events.slice(0, next.seq - 1) : events;
}
