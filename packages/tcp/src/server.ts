import { createServer, type Server } from "node:net";
import type { Hub } from "@battleship/hub";
import { greet, type TcpPort } from "./handshake.ts";
import { ResultDelay } from "./result-delay.ts";
import { makeServerMessages } from "./wire/index.ts";

/** A peer that vanishes without closing is noticed even where no clock runs for it. */
const KEEP_ALIVE_MS = 30_000;

export function makeTcpServer(settings: Omit<TcpPort, "resultDelay">): Server {
  const port = { ...settings, resultDelay: new ResultDelay() };
  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS };
  const server = createServer(options, (socket) => greet(port, socket));
  port.network.connections.guard(server, { protocol: "tcp", refusal: makeServerMessages([{ tag: "bye" }]) });
  return server;
}

/** After a restart, a player with a key or an entry code who had a match gets the resume time to come back. */
export function awaitReturningPlayers(hub: Hub): void {
  hub.unclaimedSeats.subscribe((seat) => seat.protocol === "tcp" && seat.stepAway("restart"));
}
