import {
  checkTarget,
  foldEvent,
  type MatchEvent,
  type MatchView,
  type Player,
  type Rules,
  type Stamp,
  startMatch,
  targetOf,
} from "@battleship/core";
import type { Endpoint } from "@battleship/sockets";
import { connectTcp, type TcpClient } from "@battleship/tcp/client";
import type { Fires, Hello, ServerMessage } from "@battleship/tcp/wire";
import { connectable, firstValueFrom, mergeMap, type Observable, ReplaySubject } from "rxjs";
import { orRefuse, Refused } from "../exit.ts";
import type { News, Session, Venue } from "./session.ts";

async function connect(
  server: Endpoint,
  { name = "anonymous", password, room, vs }: Venue,
  role: Hello["role"],
): Promise<TcpClient> {
  const options = new URLSearchParams({ ...(room && { room }), ...(vs && { vs }) }).toString();
  const joiner = password.includes("?") ? "&" : "?";
  return orRefuse(await connectTcp(server, { name, password: options ? password + joiner + options : password, role }));
}

export async function openTcpSession(server: Endpoint, venue: Venue): Promise<Session> {
  const client = await connect(server, venue, "player");
  // What comes between the config and the placement is kept for `play`.
  const messages = connectable(client.messages, { connector: () => new ReplaySubject<ServerMessage>(1000) });
  messages.connect();
  const configs = messages.pipe(mergeMap((message) => (message.tag === "config" ? [message.rules] : [])));
  const rules = await firstValueFrom(configs, { defaultValue: undefined });
  if (!rules) throw new Error("the server closed the connection before it sent a config");
  return {
    rules,
    play(fleet) {
      client.place(fleet);
      return messages.pipe(mergeMap(interpreter(client.welcome.role || undefined, venue.name)));
    },
    fire: async (cell) => client.move(cell),
    say: async (text) => client.say(text),
    close: async () => client.close(),
  };
}

export async function observeTcp(server: Endpoint, venue: Venue): Promise<Observable<News>> {
  const client = await connect(server, venue, "observer");
  if (client.welcome.role === 0) return client.messages.pipe(mergeMap(interpreter()));
  client.close();
  throw new Error(
    `the server made us player ${client.welcome.role}, so it does not serve observers. It may need a restart.`,
  );
}

/** Retells a server's messages as match events, so that the one fold serves here too. The server decides each turn. */
function interpreter(me?: Player, myName?: string): (message: ServerMessage) => News[] {
  let rules: Rules | undefined;
  let view: MatchView | undefined;

  function fold(event: MatchEvent): News {
    view = foldEvent(view, event);
    return { type: "event", event, view, me };
  }

  function start(): News[] {
    if (view || !rules) return [];
    const contestant = (player: Player) =>
      ({ name: (player === me && myName) || `player ${player}`, protocol: "tcp" }) as const;
    return [fold(startMatch("", rules, [contestant(1), contestant(2)], Date.now()))];
  }

  return (message) => {
    if (message.tag === "config") rules ??= message.rules;
    if (message.tag === "bye" && !view)
      throw new Refused("the server said bye: it refused the placement, or it came too late");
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
    if (!message.win) return news;
    const ending = { winner: message.player, reason: "sunk", detail: "", fleets: [null, null] } as const;
    return [...news, fold({ ...stampAfter(view), type: "ended", ...ending })];
  };
}

function stampAfter({ id, seq }: MatchView): Stamp {
  return { match: id, seq: seq + 1, at: Date.now() };
}

function shotOf(view: MatchView, { player, row, col, hit, sunk }: Fires): MatchEvent {
  const shot = { ...stampAfter(view), type: "shot", player, row, col } as const;
  if (checkTarget(targetOf(view, player), shot)) return { ...shot, result: "wasted" };
  return { ...shot, result: hit ? (sunk ? "sunk" : "hit") : "miss" };
}
