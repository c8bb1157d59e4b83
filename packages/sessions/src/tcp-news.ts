import {
  type Contestant,
  checkTarget,
  type Ending,
  foldEvent,
  GATEWAY_NAME,
  type MatchEvent,
  type MatchView,
  opponentOf,
  type Pair,
  type Player,
  type Rules,
  type Stamp,
  startMatch,
  targetOf,
} from "@battleship/core";
import { CLOSING, type Fires, type ServerMessage, type Welcome } from "@battleship/tcp/wire";
import { concat, defer, mergeMap, type Observable } from "rxjs";
import { readEndingNotice } from "./ending-notice.ts";
import { type News, TurnedAway } from "./session.ts";

export interface TcpListening {
  readonly welcome: Welcome;
  readonly name?: string | undefined;
  /** Stands in for the server's config, where the same ships are listed in another order. */
  readonly rules?: Rules | undefined;
  /**
   * For an entrant, a close before the match and a seat that is taken away are errors, so that it can retry or
   * stop.
   */
  readonly isEntrant?: boolean;
  /** Whether it was the player who closed, which on a gateway loses the match. */
  hasLeft?(): boolean;
}

/** Turns a CSE 132 server's messages into match events, so that `foldEvent` can keep the state as it does over HTTP. */
export function asTcpNews(messages: Observable<ServerMessage>, listening: TcpListening): Observable<News> {
  const { welcome, name } = listening;
  const me = welcome.role || undefined;
  let { rules } = listening;
  let view: MatchView | undefined;
  let last: ServerMessage | undefined;

  function fold(event: MatchEvent): News {
    view = foldEvent(view, event);
    return { type: "event", event, view, me };
  }

  function start(): News[] {
    if (view || !rules) return [];
    const nameOf = (player: Player): string => (player === me && name) || `player ${player}`;
    return [fold(startMatch("", rules, contestants([nameOf(1), nameOf(2)]), Date.now()))];
  }

  function end(known: MatchView, ending: Ending): News {
    return fold({ ...stampAfter(known), type: "ended", ...ending, fleets: [null, null] });
  }

  function hear(message: ServerMessage): News[] {
    last = message;
    if (message.tag === "config") rules ??= message.rules;
    if (message.tag === "bye" && !view)
      throw new TurnedAway("the server said bye: it refused the placement, or it came too late");
    if (message.tag === "broadcast") {
      const line = { from: message.from, text: message.text };
      return [view ? fold({ ...stampAfter(view), type: "chat", ...line }) : { type: "lobby", line }];
    }
    if (message.tag !== "PlayerTurn" && message.tag !== "PlayerFires") return [];
    const news = start();
    // Some servers announce one more turn after the win.
    if (!view || view.ended) return news;
    if (message.tag === "PlayerTurn") {
      view.turn = message.player;
      return [...news, { type: "turn", view, me }];
    }
    news.push(fold(shotOf(view, message)));
    return message.win ? [...news, end(view, { winner: message.player, reason: "sunk", detail: "" })] : news;
  }

  /** A gateway tells of a forfeit in a chat line, just before it closes. */
  function hearClose(): News[] {
    const lastWords = last?.tag === "broadcast" && last.from === GATEWAY_NAME ? last.text : "";
    if (listening.isEntrant && !view?.ended && lastWords.startsWith(CLOSING))
      throw new TurnedAway(lastWords.slice(CLOSING.length));
    if (listening.isEntrant && !view && !listening.hasLeft?.()) throw new Error("the gateway closed the connection");
    if (!view || view.ended || !me || welcome.server !== GATEWAY_NAME) return [];
    if (listening.hasLeft?.()) return [end(view, { winner: opponentOf(me), reason: "disconnected", detail: "" })];
    const notice = readEndingNotice(lastWords, view, me);
    if (!notice) return [];
    view = { ...view, players: contestants(notice.names) };
    return [end(view, notice.ending)];
  }

  return concat(messages.pipe(mergeMap(hear)), defer(hearClose));
}

function contestants([first, second]: Pair<string>): Pair<Contestant> {
  return [
    { name: first, protocol: "tcp" },
    { name: second, protocol: "tcp" },
  ];
}

function stampAfter({ id, seq }: MatchView): Stamp {
  return { match: id, seq: seq + 1, at: Date.now() };
}

function shotOf(view: MatchView, { player, row, col, hit, sunk }: Fires): MatchEvent {
  const shot = { ...stampAfter(view), type: "shot", player, row, col } as const;
  if (checkTarget(targetOf(view, player), shot)) return { ...shot, result: "wasted" };
  return { ...shot, result: hit ? (sunk ? "sunk" : "hit") : "miss" };
}
