import "@battleship/ui/theme.css";
import "./page.css";
import { render, type VNode } from "preact";
import { Lobby } from "./lobby.tsx";
import { Interlude } from "./parts.tsx";
import { PlayPage } from "./play/play-page.tsx";
import { linkTo, type Route, useRoute } from "./route.ts";
import { FollowPage } from "./watch/follow-page.tsx";
import { MatchPage } from "./watch/match-page.tsx";

const TABS = { "": "Matches", follow: "Follow", play: "Play" };

function App(): VNode {
  const route = useRoute();
  const { room } = route;
  return (
    <>
      <header class="top">
        <a class="brand" href={linkTo("", { room })}>
          <img src="icon.svg" alt="" /> Battleship <span class="quiet">gateway</span>
        </a>
        <nav>
          {Object.entries(TABS).map(([page, label]) => (
            <a
              key={page}
              class="tab"
              href={linkTo(page, { room })}
              aria-current={page === route.page ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
      </header>
      <main key={JSON.stringify(route)}>{pageFor(route)}</main>
    </>
  );
}

function pageFor({ page, id, room, shot }: Route): VNode {
  if (page === "") return <Lobby room={room} />;
  if (page === "follow") return <FollowPage room={room} />;
  if (page === "play") return <PlayPage room={room} />;
  return page === "match" && id ? <MatchPage id={id} startAt={shot} /> : <Interlude title="No such page" />;
}

render(<App />, document.body);
