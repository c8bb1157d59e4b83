import { createServer, type Server } from "node:net";
import type { Hub } from "@battleship/hub";
import type { ConnectionRegistry } from "@battleship/sockets";
import { greet, type TcpDoor } from "./handshake.ts";
import { makeServerMessages } from "./wire/index.ts";

/** A peer that vanishes without closing is noticed even where no clock runs for it. */
const KEEP_ALIVE_MS = 30_000;

export function makeTcpServer(door: TcpDoor, connections: ConnectionRegistry): Server {
  const server = createServer({ noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS }, (socket) =>
    greet(door, socket),
  );
  connections.guard(server, { name: "tcp", refusal: makeServerMessages([{ tag: "bye" }]) });
  return server;
}

/** After a restart, a keyed player in a match gets the resume time to come back. */
export function awaitReturningPlayers(hub: Hub): void {
  hub.unattended.subscribe((seat) => {
    if (seat.protocol !== "tcp") return;
    if (seat.table) seat.stepAway();
    else seat.leave();
  });
}
