import { on } from "node:events";
import type { Socket } from "node:net";
import { getRoom } from "@battleship/client";
import type { Endpoint } from "@battleship/sockets";
import { connectTcp } from "@battleship/tcp/client";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { type Hello, helloParser, Reader } from "@battleship/tcp/wire";
import { defer, finalize, mergeMap, type Observable } from "rxjs";
import { hostOf, type News, type Venue } from "./session.ts";
import { helloFailure, passwordFor } from "./tcp.ts";
import { asTcpNews } from "./tcp-news.ts";

/** Where a CSE 132 client plays at this venue. A gateway is asked for its TCP port. */
export async function tcpVenueOf({ tcp, gateway, room }: Venue): Promise<Endpoint> {
  return tcp ?? { host: hostOf(gateway), port: (await getRoom(gateway, room)).tcpPort };
}

/** Leaves whatever follows the hello unread. Gives nothing if the client closes first, and throws on wrong bytes. */
export async function readHello(socket: Socket, signal: AbortSignal): Promise<Hello | undefined> {
  const reader = new Reader();
  for await (const [chunk] of on(socket, "data", { signal, close: ["close"] })) {
    reader.push(chunk);
    const hello = reader.read(helloParser());
    if (!hello) continue;
    socket.pause().unshift(reader.unread);
    return hello;
  }
  return undefined;
}

/**
 * Passes someone's own CSE 132 client on to a server, and tells of the match that it plays. Only the hello is changed,
 * to carry the venue's name, password and options.
 */
export function relayTcpClient(socket: Socket, hello: Hello, server: Endpoint, venue: Venue): Observable<News> {
  const name = venue.name ?? hello.name;
  const password = passwordFor(venue.password === DEFAULT_PASSWORD ? { ...venue, password: hello.password } : venue);
  return defer(() => connectTcp(server, { ...hello, name: venue.entry ?? name, password }, socket)).pipe(
    mergeMap((client) => {
      if (!client.ok) throw helloFailure(venue, client.message);
      const { messages, welcome, close } = client.value;
      const isEntrant = venue.entry !== undefined;
      return asTcpNews(messages, { welcome, name, isEntrant, hasLeft: () => !socket.readable }).pipe(finalize(close));
    }),
  );
}
