import { listMatches, type MatchPage } from "@battleship/client";
import { counted, type MatchSummary, ofPlayer } from "@battleship/core";
import type { VNode } from "preact";
import { Name, PlayerName } from "./parts.tsx";
import { GATEWAY, linkTo, type Where } from "./route.ts";

/** The gateway lists matches by their start. This many are read at once, so that a long one can be put by its end. */
const SORTED_TOGETHER = 48;

const timeOf = ({ endedAt, startedAt }: MatchSummary): number => endedAt ?? startedAt;

/** Newest first, by the time that a row shows. */
export async function readMatches(where: Where, status: MatchSummary["status"], cursor?: string): Promise<MatchPage> {
  const { matches, next } = await listMatches(GATEWAY, { ...where, status, cursor, limit: SORTED_TOGETHER });
  return { matches: matches.sort((a, b) => timeOf(b) - timeOf(a)), next };
}

export function MatchList(props: { readonly matches: readonly MatchSummary[]; readonly where: Where }): VNode {
  return (
    <ul class="card matches">
      {props.matches.map((match) => (
        <li key={match.id}>
          <MatchLink match={match} where={props.where} />
        </li>
      ))}
    </ul>
  );
}

function MatchLink({ match, where }: { readonly match: MatchSummary; readonly where: Where }): VNode {
  const { id, players, shots, status, winner, reason } = match;
  const time = new Date(timeOf(match));
  const isToday = time.toDateString() === new Date().toDateString();
  return (
    <a href={linkTo(`match/${id}`, where)}>
      <span class="versus">
        <PlayerName {...players[0]} /> <span class="quiet">vs</span> <PlayerName {...players[1]} />
      </span>
      <small class="line quiet">
        {winner && <Name name={ofPlayer(players, winner).name} />}{" "}
        <span>
          {winner ? `won${reason === "sunk" ? "" : ` (${reason})`}` : status === "live" ? "In play" : "No result"} ·{" "}
          {counted(shots, "shot")}
        </span>{" "}
        <time class="push" dateTime={time.toISOString()}>
          {time.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "short" })}
        </time>
      </small>
    </a>
  );
}
