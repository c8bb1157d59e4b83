import { STRATEGY_NAMES } from "@battleship/bots";
import { accept } from "@battleship/core";
import { type HttpContext, validate } from "@battleship/http";
import { PUBLIC_ROOM } from "@battleship/hub";
import type { Express } from "express";
import type { Rooms } from "../rooms.ts";
import { roomQuerySchema } from "./matches.ts";
import { asJson, makeRouting } from "./routing.ts";

export interface WaysIn {
  /** The gateway's main TCP port. */
  readonly tcpPort: number;
  /** A function, since a laptop may change networks while the gateway runs. */
  outsideUrl(): string | undefined;
}

/** Tells the page what it needs to explain how to join a room. */
export function addRoomRoute(app: Express, context: HttpContext, rooms: Rooms, { tcpPort, outsideUrl }: WaysIn): void {
  app.get(
    "/api/room",
    makeRouting(context).open((request) => {
      const query = validate(roomQuerySchema, request.query);
      if (!query.ok) return query;
      const { room } = query.value;
      const ownPort = room === PUBLIC_ROOM ? tcpPort : rooms.portOf(room);
      const port = { tcpPort: ownPort ?? tcpPort, isOwnPort: ownPort !== undefined };
      // A projector on the gateway's own machine has opened `localhost`, which is of no use to the class.
      const outside = context.network.site.isLocal(request) && { outsideUrl: outsideUrl() };
      return asJson(accept({ rules: context.hub.rulesOf(room), ...port, ...outside, strategies: STRATEGY_NAMES }));
    }),
  );
}
