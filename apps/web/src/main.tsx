import "@battleship/ui/theme.css";
import "./page.css";
import "./lobby.css";
import "./match-boards.css";
import "./play/play.css";
import "./watch/watch.css";
import "./tournament/tournament.css";
import "./tournament/tables.css";
import { render, type VNode } from "preact";
import { Lobby } from "./lobby.tsx";
import { Name } from "./names.tsx";
import { PageNotice } from "./notices.tsx";
import { EntryPage } from "./play/entry-page.tsx";
import { PlayPage } from "./play/play-page.tsx";
import { homeOf, linkTo, type Route, useRoute } from "./route.ts";
import { TournamentPage } from "./tournament/tournament-page.tsx";
import { FollowPage } from "./watch/follow-page.tsx";
import { MatchPage } from "./watch/match-page.tsx";

function App(): VNode {
  const route = useRoute();
  const { page, id, where } = route;
  const tabs = [
    where.tournament ? ["tournament", "Tournament", homeOf(where)] : ["", "Matches", homeOf(where)],
    ["follow", "Follow", linkTo("follow", where)],
    ["play", "Play", linkTo("play", where)],
  ];
  return (
    <>
      <header class="top">
        <a class="brand" aria-label="Battleship gateway" href={linkTo("", { room: where.room })}>
          <img src="icon.svg" alt="" />
          <span>
            Battleship <span class="quiet">gateway</span>
          </span>
        </a>
        {where.room && (
          <a class="room" href={homeOf(where)}>
            <Name name={where.room} />
          </a>
        )}
        <nav>
          {tabs.map(([name, label, link]) => (
            <a key={name} class="tab" href={link} aria-current={name === page ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
      </header>
      <main key={JSON.stringify([page, id, where])}>{pageFor(route)}</main>
    </>
  );
}

function pageFor(route: Route): VNode {
  const { page, id, where, view } = route;
  const { room, tournament } = where;
  if (page === "") return <Lobby room={room} />;
  if (page === "follow") return <FollowPage where={where} />;
  if (page === "play") return tournament ? <EntryPage tournament={tournament} /> : <PlayPage room={room} />;
  if (page === "tournament" && id) return <TournamentPage id={id} view={view} />;
  return page === "match" && id ? <MatchPage id={id} route={route} /> : <PageNotice title="No such page" />;
}

render(<App />, document.body);
