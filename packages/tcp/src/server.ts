import { createServer, type Server, type Socket } from "node:net";
import type { Hub } from "@battleship/hub";
import { hangUp, peek } from "@battleship/sockets";
import type { Connection } from "./connection.ts";
import { type Destination, greet, parseDestination, type TcpPort } from "./handshake.ts";
import { ResultDelay } from "./result-delay.ts";
import { makeServerMessages } from "./wire/index.ts";

/** TCP keep-alive finds a client that has vanished without closing, even one that is only waiting or observing. */
const KEEP_ALIVE_MS = 30_000;
export const BYE = makeServerMessages([{ tag: "bye" }]);

/** A client whose connection is being served. */
export type Served = Pick<Connection, "isAtRisk" | "moved">;

/** Where gateways share a site, this decides which of them serves a client. `serve` serves it here. */
export type Dispatch = (socket: Socket, destination: Destination, serve: () => Served) => void;

export function makeTcpServer(settings: Omit<TcpPort, "resultDelay">, dispatch?: Dispatch): Server {
  const port = { resultDelay: new ResultDelay(settings.hub.matchesInCommit, dispatch !== undefined), ...settings };

  async function route(socket: Socket, to: Dispatch): Promise<void> {
    const hello = await peek(socket, port.hub.limits.helloMs, (bytes) => parseDestination(port, bytes));
    if (hello?.value) to(socket, hello.value, () => greet(port, socket));
    else if (hello) greet(port, socket);
    else hangUp(socket, BYE);
  }

  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
  const server = createServer(options, (socket) => (dispatch ? route(socket, dispatch) : greet(port, socket)));
  port.network.connections.guard(server, { protocol: "tcp", refusal: BYE });
  return server;
}

/** After a restart, a player with a key or an entry code who had a match gets the resume time to come back. */
export function awaitReturningPlayers(hub: Hub): void {
  hub.unclaimedSeats.subscribe((seat) => seat.protocol === "tcp" && seat.stepAway("restart"));
}
