import { listMatches, type MatchPage } from "@battleship/client";
import { counted, type MatchSummary, ofPlayer } from "@battleship/core";
import type { VNode } from "preact";
import { Name, PlayerName } from "./names.tsx";
import { GATEWAY, linkTo, type Where } from "./route.ts";

/** One page of a list, newest first by the time that its rows show: the start of a live match, or else the end. */
export function readMatches(
  where: Where,
  status: MatchSummary["status"],
  limit: number,
  cursor?: string,
): Promise<MatchPage> {
  return listMatches(GATEWAY, { ...where, status, order: status === "ended" ? "end" : "start", limit, cursor });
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
  const { id, players, shots, status, winner, reason, startedAt, endedAt } = match;
  const time = new Date(endedAt ?? startedAt);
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
