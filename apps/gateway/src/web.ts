import type { Server } from "node:http";
import { STRATEGY_NAMES } from "@battleship/bots";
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
  validate,
} from "@battleship/http";
import { errorAnswer, jsonAnswer, TOO_MANY_CONNECTIONS } from "@battleship/http/wire";
import compression from "compression";
import cors from "cors";
import express from "express";
import type { Registry } from "prom-client";
import { addMatchRoutes, roomQuerySchema } from "./match-api.ts";
import { describeApi } from "./openapi.ts";

const HINT = "For a client that cannot be changed, `battleship join` opens a port that takes what it sends.";
const IDLE_MARGIN_MS = 60_000;
const MOST_IDLE_MS = 86_400_000;
const STUCK = refuse("journal-stuck", "the journal is not taking commits; another program may have it locked");

export interface WebOptions {
  readonly context: HttpContext;
  readonly seats: SeatDirectory;
  readonly registry: Registry;
  readonly pageFolder: string | undefined;
  isStuck(): boolean;
  tcpPortOf(room: string): { readonly port: number; readonly isOwn: boolean };
}

/** All that the HTTP port serves: seats, the API, metrics, the page and the feed. */
export function makeWeb({ context, seats, registry, pageFolder, isStuck, tcpPortOf }: WebOptions): {
  server: Server;
  feed: Feed;
} {
  const { hub, network } = context;
  const { site, connections, queue } = network;
  const { reply, deny, inTurn } = makeAnswering(context);
  const app = makeApp();

  // Shots are most of the traffic, so their routes come first.
  addSeatRoutes(app, context, seats);
  app.get("/healthz", (_request, response) =>
    reply(response, isStuck() ? errorAnswer(STUCK) : jsonAnswer(200, { status: "ok" })),
  );
  const allowWatching = cors({ methods: "GET", origin: (origin, decide) => decide(null, site.allowsOrigin(origin)) });
  app.use(/^\/api\/(matches(\/[^/]+(\/events)?)?|room)\/?$/, allowWatching);
  addMatchRoutes(app, context);
  app.use(inTurn);
  app.get("/api/room", (request, response) => {
    const query = validate(roomQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    const { port, isOwn } = tcpPortOf(query.value.room);
    const rules = hub.rulesOf(query.value.room);
    reply(response, jsonAnswer(200, { rules, tcpPort: port, isOwnPort: isOwn, strategies: STRATEGY_NAMES }));
  });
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
  const server = makeHttpServer(app, { requestMs: hub.limits.helloMs, idleMs, hint: HINT, queue });
  server.on("upgrade", (request, socket, head) => {
    connections.rename(request.socket, "feed");
    feed.upgrade(request, socket, head).catch((err) => hub.log.error({ err }, "a spectator could not be served"));
  });
  connections.guard(server, { protocol: "http", refusal: TOO_MANY_CONNECTIONS });
  return { server, feed };
}
