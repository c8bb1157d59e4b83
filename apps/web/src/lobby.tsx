import { isClassic, type MatchSummary } from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Ask } from "./ask.tsx";
import { JoinGuide, onlyTcp } from "./join-guide.tsx";
import { MatchList, readMatches } from "./match-list.tsx";
import { Reconnecting, Trouble } from "./notices.tsx";
import { HeldSeats } from "./play/held-seats.tsx";
import { linkTo } from "./route.ts";
import { usePolled } from "./use-polled.ts";
import { useRoomInfo } from "./use-room-info.ts";

const PAGE_SIZE = 8;
const POLL_MS = 1500;

export function Lobby({ room }: { readonly room: string | undefined }): VNode {
  const info = useRoomInfo(room);
  return (
    <div class="stack lobby">
      <HeldSeats />
      <section class="hero">
        <div class="stack">
          <h1>{room ? <bdi>Room {room}</bdi> : "Two protocols, one match"}</h1>
          <p class="quiet">
            {info && !isClassic(info.rules)
              ? onlyTcp(info.rules)
              : "Binary TCP players and HTTP players meet here, with their programs unchanged."}
          </p>
          <div class="row">
            {(info ? isClassic(info.rules) : !room) && (
              <a class="button primary" href={linkTo("play", { room })}>
                Play now
              </a>
            )}
            <a class="button" href={linkTo("follow", { room })}>
              Follow on a big screen
            </a>
          </div>
        </div>
        {room ? (
          <a href={linkTo("")}>Back to the public room</a>
        ) : (
          <Ask label="Room name" action="Enter" onAnswer={(name) => location.assign(linkTo("", { room: name }))} />
        )}
      </section>
      <div class="sides">
        <Matches
          room={room}
          status="live"
          title="Live"
          empty="Nobody is playing. A match starts when two players have joined."
        />
        <Matches room={room} status="ended" title="Recent" empty="Finished matches appear here, ready to replay." />
      </div>
      {info && <JoinGuide room={room} info={info} />}
    </div>
  );
}

interface MatchesProps {
  readonly room: string | undefined;
  readonly status: MatchSummary["status"];
  readonly title: string;
  readonly empty: string;
}

function Matches({ room, status, title, empty }: MatchesProps): VNode {
  const [cursor, setCursor] = useState<string>();
  const { value, isAway, refusal } = usePolled(() => readMatches({ room }, status, PAGE_SIZE, cursor), POLL_MS, cursor);
  const shown = value?.matches ?? [];
  // An older page becomes empty when its live matches end, or when the gateway deletes its finished ones.
  if (cursor && (refusal || (value && shown.length === 0))) setCursor(undefined);
  const older = value?.next;
  return (
    <section class="stack">
      <h2>
        {status === "live" && !isAway && <span class="pulse" />} {title}
      </h2>
      {status === "live" && <Reconnecting when={isAway} />}
      <Trouble what="No list" cause={refusal?.message} />
      <div class="perishable" hidden={refusal !== undefined}>
        {shown.length > 0 ? (
          <MatchList matches={shown} where={{ room }} />
        ) : (
          <p class="empty quiet">{value ? empty : "Loading…"}</p>
        )}
      </div>
      <div class="row">
        {cursor && (
          <button type="button" onClick={() => setCursor(undefined)}>
            Newest
          </button>
        )}
        {older && (
          <button type="button" onClick={() => setCursor(older)}>
            Older
          </button>
        )}
      </div>
    </section>
  );
}
