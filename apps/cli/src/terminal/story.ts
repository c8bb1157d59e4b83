import {
  type ChatLine,
  describeEnding,
  describeOutcome,
  type MatchEvent,
  type MatchView,
  ofPlayer,
  type Player,
} from "@battleship/core";
import { describeTurn, type News } from "@battleship/sessions";

export function tellChat({ from, text }: ChatLine): string {
  return `<${from}> ${text}`;
}

/** An event as one line. With `me`, it is told to that player. Cells are "x y", as they are typed. */
export function tellEvent(event: MatchEvent, { players, rules }: MatchView, me?: Player): string | undefined {
  switch (event.type) {
    case "started": {
      const [first, second] = players.map(({ name, protocol }) => `${name} (${protocol})`);
      return `${first} faces ${second}.${me ? ` You are player ${me}.` : ""}`;
    }
    case "shot": {
      const who = event.player === me ? "You fire" : `${ofPlayer(players, event.player).name} fires`;
      return `${who} at ${event.col} ${event.row}: ${describeOutcome(rules, event)}`;
    }
    case "chat":
      return tellChat(event);
    case "ended": {
      const verdict = event.winner === me ? "You win! " : me && event.winner ? "You lose. " : "";
      return verdict + describeEnding(players, event);
    }
    case "aimed":
      return undefined;
  }
}

/** Any news as one line, for a command that draws no boards. */
export function tellNews(news: News): string | undefined {
  if (news.type === "lobby") return tellChat(news.line);
  const { view, me } = news;
  if (news.type === "event") return tellEvent(news.event, view, me);
  return describeTurn(view, me);
}
