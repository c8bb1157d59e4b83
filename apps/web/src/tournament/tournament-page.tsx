import { getTournament, type TournamentState } from "@battleship/client";
import { counted } from "@battleship/core";
import type { VNode } from "preact";
import { Name } from "../names.tsx";
import { PageNotice, Reconnecting } from "../notices.tsx";
import { GATEWAY, linkTo } from "../route.ts";
import { usePolled } from "../use-polled.ts";
import { useTitle } from "../use-title.ts";
import { Attendance } from "./attendance.tsx";
import { CrossTable } from "./cross-table.tsx";
import { HowToJoin } from "./how-to-join.tsx";
import { LiveBoards } from "./live-boards.tsx";
import { Podium } from "./podium.tsx";
import { Standings } from "./standings.tsx";
import { useGrace } from "./use-grace.ts";

const POLL_MS = 1500;
const STATUS_WORDS = { open: "Not started", running: "Live", finished: "Finished" };

export function TournamentPage({ id, view }: { readonly id: string; readonly view: string | undefined }): VNode {
  const { value: state, isAway, refusal } = usePolled(() => getTournament(GATEWAY, id), POLL_MS, id);
  useTitle(state?.name);
  if (refusal) {
    const isMissing = refusal.status === 404;
    return (
      <PageNotice title={isMissing ? "No such tournament" : "This tournament cannot be shown"}>
        <p class="quiet">{isMissing ? "The link may be cut short, or be for another gateway." : refusal.message}</p>
      </PageNotice>
    );
  }
  if (!state) return <PageNotice isBusy title={isAway ? "Reconnecting…" : "Loading the tournament…"} />;

  const isCross = view === "cross";
  return (
    <div class="tournament">
      <Reconnecting when={isAway} />
      <header>
        <h1 class="line">
          <Name name={state.name} />
        </h1>
        <span class={`status ${state.status} perishable`}>{STATUS_WORDS[state.status]}</span>
        <Progress {...state} />
        <nav>
          <a class="tab" href={linkTo(`tournament/${id}`)} aria-current={isCross ? undefined : "page"}>
            Standings
          </a>
          <a
            class="tab"
            href={linkTo(`tournament/${id}`, { view: "cross" })}
            aria-current={isCross ? "page" : undefined}
          >
            Cross table
          </a>
        </nav>
      </header>
      {isCross ? <CrossTable state={state} /> : <Overview state={state} />}
    </div>
  );
}

function Progress({ played, owed, entrants }: TournamentState): VNode {
  return (
    <div class="progress perishable">
      <span class="quiet">
        <b>{played.toLocaleString("en")}</b> of {counted(played + owed, "match", "matches")} played ·{" "}
        {counted(entrants, "entrant")}
      </span>
      <progress value={played} max={Math.max(1, played + owed)} aria-label="Matches played" />
    </div>
  );
}

function Overview({ state }: { readonly state: TournamentState }): VNode {
  const { status, owed } = state;
  const standings = useGrace(state.standings);
  const isOver = status === "finished" && owed === 0;
  return (
    <div class={`overview ${status}`}>
      <Standings standings={standings} />
      <aside>
        {isOver && <Podium standings={standings} />}
        {status !== "open" && <LiveBoards state={state} />}
        {status !== "finished" && <Attendance standings={standings} isFull={status === "open"} />}
        {status !== "finished" && <HowToJoin tournament={state.id} isFull={status === "open"} />}
      </aside>
    </div>
  );
}
