import { foldEvents, type MatchEvent, shotsFired } from "@battleship/core";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { MatchBoards } from "../match-boards.tsx";
import { PageNotice, Reconnecting } from "../notices.tsx";
import { HeldSeats } from "../play/held-seats.tsx";
import { homeOf, linkTo, type Route, type Where } from "../route.ts";
import { type Followed, useMatch } from "../use-match.ts";
import { Legend } from "./legend.tsx";
import { useReferee } from "./referee.tsx";
import { Scrubber } from "./scrubber.tsx";

/** Browsers refuse a page that rewrites its address for every step of a drag. */
const ADDRESS_DELAY_MS = 200;

export function MatchPage({ id, route }: { readonly id: string; readonly route: Route }): VNode {
  const { where } = route;
  const followed = useMatch(id);
  const referee = useReferee(id);
  // The slider's position overrides the shot in the address, but only until another link is opened.
  const [sought, setSought] = useState({ route, shot: route.shot });
  const { shot } = sought.route === route ? sought : route;
  const address = linkTo(`match/${id}`, { ...where, shot });
  useLayoutEffect(() => {
    const timer = setTimeout(() => history.replaceState(null, "", address), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [address]);

  const { view, events } = followed;
  if (!view) return <NoMatchYet {...followed} where={where} />;
  const shown = (shot !== undefined && foldEvents(eventsUntil(events, shot))) || view;
  return (
    <div class="stack stage replay">
      <Reconnecting when={followed.link === "reconnecting"} />
      <HeldSeats />
      <MatchBoards view={shown} fleets={view.ended?.fleets ?? referee.fleets} />
      <Scrubber
        shots={shotsFired(view)}
        shot={shot}
        isLive={!view.ended}
        onSeek={(to) => setSought({ route, shot: to })}
      />
      <div class="sides">
        <section class="card stack">
          <Legend />
          {/* A room's name lets anyone in, so the link to pass on leaves it out. */}
          <input
            class="share"
            readOnly
            aria-label="Link to this moment"
            value={new URL(linkTo(`match/${id}`, { shot }), location.href).href}
            onFocus={(event) => event.currentTarget.select()}
          />
          {!view.ended && referee.control}
        </section>
        <section class="card stack chat" aria-label="Chat">
          <ChatLog lines={shown.chat} />
        </section>
      </div>
    </div>
  );
}

export function NoMatchYet({ link, refusal, where }: Followed & { readonly where: Where }): VNode {
  if (!refusal) return <PageNotice isBusy title={link === "reconnecting" ? "Reconnecting…" : "Loading the match…"} />;
  const isMissing = refusal.status === 404;
  return (
    <PageNotice title={isMissing ? "No such match" : "This match cannot be shown"}>
      <p class="quiet">
        {isMissing ? "The link may be cut short, or the gateway no longer keeps this match." : refusal.message}
      </p>
      <a class="button" href={homeOf(where)}>
        See all matches
      </a>
    </PageNotice>
  );
}

function eventsUntil(events: readonly MatchEvent[], shots: number): readonly MatchEvent[] {
  const next = events.filter(({ type }) => type === "shot")[shots];
  return next ? events.slice(0, next.seq - 1) : events;
}
