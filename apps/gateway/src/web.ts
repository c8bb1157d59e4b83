import type { Server } from "node:http";
import { refuse } from "@battleship/core";
import { Feed } from "@battleship/feed";
import {
  addSeatRoutes,
  explainErrors,
  type HttpContext,
  makeAnswering,
  makeApp,
  makeHttpServer,
  refuseTheRest,
  type SeatDirectory,
  securityHeaders,
  shotShortcut,
} from "@battleship/http";
import { errorAnswer, jsonAnswer, NO_DATABASE, TOO_MANY_CONNECTIONS } from "@battleship/http/wire";
import type { Journal } from "@battleship/hub";
import compression from "compression";
import cors from "cors";
import express from "express";
import type { Registry } from "prom-client";
import { addAdminRoutes, type Controls } from "./api/admin.ts";
import { addMatchRoutes } from "./api/matches.ts";
import { describeApi } from "./api/openapi.ts";
import { addRoomRoute, type WaysIn } from "./api/room.ts";
import { addTournamentRoutes } from "./api/tournaments.ts";
import type { Sharing } from "./cluster/sharing.ts";

const HINT = "For a client that cannot be changed, `battleship join` opens a port that takes what it sends.";
const IDLE_MARGIN_MS = 60_000;
const MOST_IDLE_MS = 86_400_000;
const STUCK = refuse("journal-stuck", "the journal is not taking commits; another program may have it locked");
const DRAINING = refuse("stopping", "the gateway is draining, and will exit when that cuts no match short");
/** What pages of other sites may read, if `--allow-origin` names them. */
const WATCHING = /^\/api\/(matches(\/[^/]+(\/events)?)?|room|tournaments\/[^/]+(\/(cross-table|results))?)\/?$/;

export interface WebOptions {
  readonly context: HttpContext;
  readonly seats: SeatDirectory;
  readonly registry: Registry;
  readonly pageFolder: string | undefined;
  readonly controls: Controls;
  readonly journal: Journal;
  readonly sharing: Sharing | undefined;
  readonly ways: WaysIn;
}

/** All that the HTTP port serves: seats, the API, metrics, the page and the feed. */
export function makeWeb({ context, seats, registry, pageFolder, controls, journal, sharing, ways }: WebOptions): {
  server: Server;
  feed: Feed;
} {
  const { hub, network } = context;
  const { control, rooms } = controls;
  const { site, connections, queue } = network;
  const { reply, deny, inTurn } = makeAnswering(context);
  const app = makeApp();

  // This goes before the routing between gateways, so that a page can also read a 503 from that.
  app.use(WATCHING, cors({ methods: "GET", origin: (origin, decide) => decide(null, site.allowsOrigin(origin)) }));
  if (sharing) app.use(sharing.routeRequests(context));
  addSeatRoutes(app, context, seats);
  app.get("/healthz", (_request, response) => {
    const trouble =
      (!journal.isCurrent() && NO_DATABASE) || (control.isStuck() && STUCK) || (control.isDraining() && DRAINING);
    reply(response, trouble ? errorAnswer(trouble) : jsonAnswer(200, { status: "ok" }));
  });
  addMatchRoutes(app, context);
  addRoomRoute(app, context, rooms, ways);
  addTournamentRoutes(app, context);
  addAdminRoutes(app, context, controls);
  app.use(inTurn);
  app.get("/api/openapi.json", (_request, response) => reply(response, jsonAnswer(200, describeApi())));
  app.get("/metrics", async (_request, response) => {
    reply(response, { status: 200, type: registry.contentType, body: await registry.metrics() });
  });

  const refuseOthers = refuseTheRest(deny, HINT);
  // A shot sent by GET must not be answered with the page and a 200.
  app.get("/", (request, response, next) => ("x" in request.query ? refuseOthers(request, response, next) : next()));
  if (pageFolder) app.use(securityHeaders, compression(), express.static(pageFolder));
  app.use(
    refuseOthers,
    explainErrors(deny, (err) => hub.log.error({ err }, "a request failed")),
  );

  const feed = new Feed(hub, network);
  // Between two shots a client may wait out its opponent's turn, and then think through its own.
  const idleMs = Math.min(MOST_IDLE_MS, 2 * hub.limits.turnMs + IDLE_MARGIN_MS);
  const shortcut = shotShortcut(context, seats);
  const server = makeHttpServer(app, { requestMs: hub.limits.helloMs, idleMs, hint: HINT, queue, shortcut });
  server.on("upgrade", (request, socket, head) => {
    connections.rename(request.socket, "feed");
    const serve = async (): Promise<void> => {
      if (!sharing || (await sharing.isFeedHere(request, head))) await feed.upgrade(request, socket, head);
    };
    serve().catch((err) => {
      hub.log.error({ err }, "a spectator could not be served");
      socket.destroy();
    });
  });
  connections.guard(server, { protocol: "http", refusal: TOO_MANY_CONNECTIONS });
  return { server, feed };
}
