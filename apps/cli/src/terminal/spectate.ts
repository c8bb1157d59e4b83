import { ofPlayer } from "@battleship/core";
import type { News } from "@battleship/sessions";
import type { Observable } from "rxjs";
import { drawMatch } from "./boards.ts";
import type { Screen } from "./screen.ts";
import { tellChat, tellEvent } from "./story.ts";

/** Shows the news to someone who is not playing, until it ends. */
export function spectate(screen: Screen, news: Observable<News>): Promise<void> {
  return news.forEach((item) => {
    show(screen, item);
  });
}

function show(screen: Screen, news: News): void {
  if (news.type === "lobby") {
    screen.log(tellChat(news.line));
    return;
  }
  const { view } = news;
  const event = news.type === "event" ? news.event : undefined;
  screen.show(() => drawMatch(view), event?.type === "ended");
  if (event) screen.log(tellEvent(event, view));
  screen.status(view.ended ? "" : `${ofPlayer(view.players, view.turn).name} to fire.`, false);
}
