import { STRATEGY_NAMES } from "@battleship/bots";
import { accept } from "@battleship/core";
import { type HttpContext, validate } from "@battleship/http";
import { PUBLIC_ROOM } from "@battleship/hub";
import type { Express } from "express";
import type { Rooms } from "../rooms.ts";
import { roomQuerySchema } from "./matches.ts";
import { asJson, makeRouting } from "./routing.ts";

/** Tells the page what it needs to explain how to join a room. `tcpPort` is the gateway's main TCP port. */
export function addRoomRoute(app: Express, context: HttpContext, rooms: Rooms, tcpPort: number): void {
  app.get(
    "/api/room",
    makeRouting(context).open((request) => {
      const query = validate(roomQuerySchema, request.query);
      if (!query.ok) return query;
      const { room } = query.value;
      const ownPort = room === PUBLIC_ROOM ? tcpPort : rooms.portOf(room);
      const port = { tcpPort: ownPort ?? tcpPort, isOwnPort: ownPort !== undefined };
      return asJson(accept({ rules: context.hub.rulesOf(room), ...port, strategies: STRATEGY_NAMES }));
    }),
  );
}
