import { getResults, type ResultPage, type Standing, type TournamentState } from "@battleship/client";
import { ofPlayer, type Pair } from "@battleship/core";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Name } from "../names.tsx";
import { Trouble } from "../notices.tsx";
import { GATEWAY, linkTo } from "../route.ts";
import { usePolled } from "../use-polled.ts";

interface PairDialogProps {
  readonly state: TournamentState;
  readonly pair: Pair<Standing>;
  onClose(): void;
}

/** The matches of two entrants, each a link to its replay. */
export function PairDialog({ state, pair: [own, other], onClose }: PairDialogProps): VNode {
  const { id: tournament } = state;
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const live = state.live.filter(({ entrants }) => entrants.includes(own.number) && entrants.includes(other.number));
  const ask = (): Promise<ResultPage> =>
    getResults(GATEWAY, tournament, { entrant: own.number, opponent: other.number });
  const { value, isAway, refusal } = usePolled(ask, 5000, tournament, live.map(({ match }) => match).join());
  const results = value?.results ?? [];
  return (
    <dialog ref={dialog} class="card pair" aria-label="Matches of this pair" closedby="any" onClose={onClose}>
      <div class="stack">
        <h2 class="versus">
          <Name name={own.name} /> <span class="quiet">vs</span> <Name name={other.name} />
        </h2>
        <Trouble what="No list" cause={isAway ? "the gateway is not answering" : refusal?.message} />
        <ol class="card matches">
          {results.map(({ match, entrants, winner, reason, counts }, index) => (
            <li key={match}>
              <a href={linkTo(`match/${match}`, { tournament })}>
                <b>Replay {index + 1}:</b>{" "}
                {winner ? <Name name={(ofPlayer(entrants, winner) === own.number ? own : other).name} /> : "nobody"} won
                {reason !== "sunk" && ` (${reason})`}
                {!counts && <span class="quiet"> · does not count</span>}
              </a>
            </li>
          ))}
          {live.map(({ match }) => (
            <li key={match}>
              <a href={linkTo(`match/${match}`, { tournament })}>
                <span class="pulse" /> <b>Playing now</b>
              </a>
            </li>
          ))}
        </ol>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
    </dialog>
  );
}
