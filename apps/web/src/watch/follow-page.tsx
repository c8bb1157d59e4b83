import type { Fleet, Pair } from "@battleship/core";
import { ChatLog } from "@battleship/ui";
import type { VNode } from "preact";
import { JoinGuide } from "../join-guide.tsx";
import { MatchBoards } from "../match-boards.tsx";
import { MatchList } from "../match-list.tsx";
import { PageNotice, Reconnecting, Trouble } from "../notices.tsx";
import type { Where } from "../route.ts";
import { useMatch } from "../use-match.ts";
import { useRoomInfo } from "../use-room-info.ts";
import { NoMatchYet } from "./match-page.tsx";
import { useReferee } from "./referee.tsx";
import { useProjector } from "./use-projector.ts";

const CHAT_LINES = 2;

/** For a projector: shows where the action is in a room, and every result beside it. */
export function FollowPage({ where }: { readonly where: Where }): VNode {
  const { link, featured, results, refusal } = useProjector(where);
  const referee = useReferee(featured);
  if (!featured) {
    return (
      <div class="stack">
        <Reconnecting when={link === "reconnecting"} />
        <Trouble what="This room cannot be followed" cause={refusal?.message} />
        <Waiting {...where} />
      </div>
    );
  }
  return (
    <div class="projector">
      <Reconnecting when={link === "reconnecting"} />
      <Featured key={featured} id={featured} where={where} fleets={referee.fleets} />
      <aside class="rail">
        <h2>Results</h2>
        <div class="perishable">
          {results.length > 0 ? <MatchList matches={results} where={where} /> : <p class="empty quiet">None yet.</p>}
        </div>
        {referee.control}
      </aside>
    </div>
  );
}

function Waiting({ room, tournament }: Where): VNode {
  const info = useRoomInfo(room);
  return (
    <>
      <PageNotice isBusy title="Waiting for a match">
        <p class="quiet">The next one appears here by itself.</p>
      </PageNotice>
      {info && !tournament && <JoinGuide room={room} info={info} />}
    </>
  );
}

interface FeaturedProps {
  readonly id: string;
  readonly where: Where;
  readonly fleets: Pair<Fleet | null> | undefined;
}

function Featured({ id, where, fleets }: FeaturedProps): VNode {
  const followed = useMatch(id);
  const { view, link } = followed;
  if (!view) return <NoMatchYet {...followed} where={where} />;
  return (
    <div class="stack stage">
      <Reconnecting when={link === "reconnecting"} />
      <MatchBoards view={view} fleets={view.ended?.fleets ?? fleets} />
      <footer class="ticker">{view.chat.length > 0 && <ChatLog lines={view.chat.slice(-CHAT_LINES)} />}</footer>
    </div>
  );
}
