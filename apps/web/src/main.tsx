import "@battleship/ui/theme.css";
import "./page.css";
import "./lobby.css";
import "./arena.css";
import "./play/play.css";
import "./watch/watch.css";
import { render, type VNode } from "preact";
import { Lobby } from "./lobby.tsx";
import { Interlude, Name } from "./parts.tsx";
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
        <a class="brand" aria-label="Battleship gateway" href={linkTo("", { room })}>
          <img src="icon.svg" alt="" />{" "}
          <span>
            Battleship <span class="quiet">gateway</span>
          </span>
        </a>
        {room && (
          <a class="room" href={linkTo("", { room })}>
            <Name name={room} />
          </a>
        )}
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
      <main key={JSON.stringify([route.page, route.id, room])}>{pageFor(route)}</main>
    </>
  );
}

function pageFor(route: Route): VNode {
  const { page, id, room } = route;
  if (page === "") return <Lobby room={room} />;
  if (page === "follow") return <FollowPage room={room} />;
  if (page === "play") return <PlayPage room={room} />;
  return page === "match" && id ? <MatchPage id={id} route={route} /> : <Interlude title="No such page" />;
}

render(<App />, document.body);
