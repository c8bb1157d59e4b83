import { CLASSIC, type Fleet, GATEWAY_NAME, isClassic, type Rules } from "@battleship/core";
import { authorityOf, type Endpoint } from "@battleship/sockets";
import { connectTcp, type TcpClient } from "@battleship/tcp/client";
import type { Hello, ServerMessage } from "@battleship/tcp/wire";
import { connectable, finalize, firstValueFrom, mergeMap, type Observable, ReplaySubject, tap } from "rxjs";
import { type News, type Session, TurnedAway, type Venue } from "./session.ts";
import { ShotHolder } from "./shot-holder.ts";
import { asTcpNews } from "./tcp-news.ts";

const SILENCE_MS = 3000;
const NO_NAME = "anonymous";

/** The password is the one free field in the hello, so it carries a gateway's options. */
export function passwordFor({ password, room, vs, group }: Venue, more: Record<string, string> = {}): string {
  const options = new URLSearchParams({
    ...(room && { room }),
    ...(vs && { vs }),
    ...(group && { group }),
    ...more,
  }).toString();
  return options ? `${password}${password.includes("?") ? "&" : "?"}${options}` : password;
}

/**
 * For an entrant this is a failure to retry and not a refusal, since `askEntry` has just had the same hello
 * accepted.
 */
export function helloFailure({ entry }: Venue, cause: string): Error {
  return entry === undefined ? new TurnedAway(cause) : new Error("the gateway gave no seat just now");
}

async function connect(server: Endpoint, venue: Venue, role: Hello["role"]): Promise<TcpClient> {
  const notice = `${authorityOf(server)} has sent no welcome yet. Some servers wait for two players; otherwise, check the port.`;
  const silence = setTimeout(() => venue.onNotice?.(notice), SILENCE_MS).unref();
  const hello = { name: venue.entry ?? venue.name ?? NO_NAME, password: passwordFor(venue), role };
  const client = await connectTcp(server, hello).finally(() => clearTimeout(silence));
  if (client.ok) return client.value;
  throw helloFailure(venue, client.message);
}

/** The venues whose server has said that it is a gateway. */
const knownGateways = new WeakSet<Venue>();

/**
 * Only a gateway accepts a password with a group in it. So the first connection names no group, and if the welcome
 * shows that this is a gateway, we connect again with one.
 */
async function connectPlayer(server: Endpoint, venue: Venue): Promise<TcpClient> {
  if (!venue.group || knownGateways.has(venue)) return connect(server, venue, "player");
  const client = await connect(server, { ...venue, group: undefined }, "player");
  if (client.welcome.server !== GATEWAY_NAME) return client;
  client.close();
  knownGateways.add(venue);
  return connect(server, venue, "player");
}

export async function openTcpSession(server: Endpoint, venue: Venue): Promise<Session> {
  const client = await connectPlayer(server, venue);
  // What comes between the config and the placement is kept for `play`.
  const messages = connectable(client.messages, { connector: () => new ReplaySubject<ServerMessage>(1000) });
  messages.connect();
  const configs = messages.pipe(mergeMap((message) => (message.tag === "config" ? [message.rules] : [])));
  const dealt = await firstValueFrom(configs, { defaultValue: undefined });
  if (!dealt) throw new Error("the server closed the connection before it sent a config");
  // Servers list the classic ships in any order.
  const rules = isClassic({ ...dealt, ships: dealt.ships.toSorted((a, b) => b - a) }) ? CLASSIC : dealt;
  const holder = new ShotHolder(rules, client.move);
  let hasLeft = false;
  const heldFleet = venue.resumes ? venue.unfinishedFleet : undefined;
  return {
    rules,
    heldFleet,
    play(newFleet) {
      const fleet = heldFleet ?? newFleet;
      venue.onPlaced?.(fleet);
      client.place(inOrderOf(dealt, rules, fleet));
      return asTcpNews(messages, {
        welcome: client.welcome,
        name: venue.name ?? NO_NAME,
        rules,
        isEntrant: venue.entry !== undefined,
        hasLeft: () => hasLeft,
      }).pipe(
        tap((news) => holder.hear(news)),
        finalize(() => holder.close()),
      );
    },
    seated: async () => undefined,
    fire: (cell, hangUp) => holder.fire(cell, hangUp),
    say: async (text) => client.say(text),
    async close() {
      hasLeft = true;
      client.close();
    },
  };
}

/** The fleet's ships in the order in which the server listed their lengths. */
function inOrderOf(dealt: Rules, rules: Rules, fleet: Fleet): Fleet {
  const left = fleet.map((placement, ship) => ({ placement, length: rules.ships[ship] }));
  return dealt.ships.flatMap((length) => {
    const next = left.findIndex((ship) => ship.length === length);
    return left.splice(next, 1).map(({ placement }) => placement);
  });
}

export async function observeTcp(server: Endpoint, venue: Venue): Promise<Observable<News>> {
  const { welcome, messages, close } = await connect(server, venue, "observer");
  if (welcome.role === 0) return asTcpNews(messages, { welcome });
  close();
  throw new Error(`the server made us player ${welcome.role}, so it does not serve observers. It may need a restart.`);
}
