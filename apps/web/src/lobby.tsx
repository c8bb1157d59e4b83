import { listMatches, type MatchPage } from "@battleship/client";
import { type MatchSummary, ofPlayer } from "@battleship/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { JoinGuide } from "./join-guide.tsx";
import { Ask, PlayerName, Reconnecting } from "./parts.tsx";
import { GATEWAY, linkTo } from "./route.ts";
import { usePolled } from "./use-polled.ts";

const PAGE_SIZE = 8;
const POLL_MS = 1500;

export function Lobby({ room }: { readonly room: string | undefined }): VNode {
  return (
    <div class="stack lobby">
      <section class="hero">
        <div class="stack">
          <h1>{room ? <bdi>Room {room}</bdi> : "Two protocols, one match"}</h1>
          <p class="quiet">Binary TCP players and HTTP players meet here, with their programs unchanged.</p>
          <div class="row">
            <a class="button primary" href={linkTo("play", { room })}>
              Play now
            </a>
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
      <JoinGuide room={room} />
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
  const ask = (): Promise<MatchPage> => listMatches(GATEWAY, { room, status, cursor, limit: PAGE_SIZE });
  const { value, trouble } = usePolled(ask, POLL_MS, cursor);
  const next = value?.next;
  return (
    <section class="stack">
      <h2>
        {status === "live" && !trouble && <span class="pulse" />} {title}
      </h2>
      {status === "live" && <Reconnecting when={trouble !== undefined} />}
      {value?.matches.length ? (
        <ul class="card matches">
          {value.matches.map((match) => (
            <MatchRow key={match.id} {...match} />
          ))}
        </ul>
      ) : (
        <p class="empty quiet">{value ? empty : "Loading…"}</p>
      )}
      <div class="row">
        {cursor && (
          <button type="button" onClick={() => setCursor(undefined)}>
            Newest
          </button>
        )}
        {next && (
          <button type="button" onClick={() => setCursor(next)}>
            Older
          </button>
        )}
      </div>
    </section>
  );
}

function MatchRow({ id, players, shots, status, winner, reason, endedAt, startedAt }: MatchSummary): VNode {
  const how = reason === "sunk" ? "" : ` (${reason})`;
  const result = winner ? `${ofPlayer(players, winner).name} won${how}` : "No result";
  const time = new Date(endedAt ?? startedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return (
    <li>
      <a href={linkTo(`match/${id}`)}>
        <span class="row">
          <PlayerName {...players[0]} /> <span class="quiet">vs</span> <PlayerName {...players[1]} />
        </span>
        <small class="quiet">
          <bdi>{status === "live" ? "In play" : result}</bdi> · {shots} shots · {time}
        </small>
      </a>
    </li>
  );
}
