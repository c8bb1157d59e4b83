import type { Server } from "node:http";
import { STRATEGY_NAMES } from "@battleship/bots";
import { Feed } from "@battleship/feed";
import {
  addSeatRoutes,
  explainErrors,
  type HttpContext,
  makeAnswering,
  makeApp,
  makeHttpServer,
  refuseTheRest,
  type SeatDesk,
  securityHeaders,
  validate,
} from "@battleship/http";
import { jsonAnswer, TOO_MANY_CONNECTIONS } from "@battleship/http/wire";
import compression from "compression";
import cors from "cors";
import express from "express";
import type { Registry } from "prom-client";
import { addMatchRoutes, roomQuerySchema } from "./match-api.ts";
import { describeApi } from "./openapi.ts";

const HINT = "For a client that cannot be changed, `battleship join` opens a port that takes what it sends.";

export interface WebOptions {
  readonly context: HttpContext;
  readonly desk: SeatDesk;
  readonly registry: Registry;
  readonly pageFolder: string | undefined;
  tcpPortOf(room: string): { readonly port: number; readonly isOwn: boolean };
}

/** All that the HTTP port serves: seats, the API, metrics, the page and the feed. */
export function makeWeb({ context, desk, registry, pageFolder, tcpPortOf }: WebOptions): {
  server: Server;
  feed: Feed;
} {
  const { hub, site, connections } = context;
  const { reply, deny } = makeAnswering(context);
  const app = makeApp();

  // Shots are most of the traffic, so their routes come first.
  addSeatRoutes(app, context, desk);
  const allowWatching = cors({ methods: "GET", origin: (origin, decide) => decide(null, site.allowsOrigin(origin)) });
  app.use(/^\/api\/(matches(\/[^/]+(\/events)?)?|room)\/?$/, allowWatching);
  addMatchRoutes(app, context);
  app.get("/api/room", (request, response) => {
    const query = validate(roomQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    const { port, isOwn } = tcpPortOf(query.value.room);
    const rules = hub.rulesOf(query.value.room);
    reply(response, jsonAnswer(200, { rules, tcpPort: port, isOwnPort: isOwn, strategies: STRATEGY_NAMES }));
  });
  app.get("/api/openapi.json", (_request, response) => reply(response, jsonAnswer(200, describeApi())));
  app.get("/healthz", (_request, response) => reply(response, jsonAnswer(200, { status: "ok" })));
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

  const feed = new Feed(hub, site);
  const server = makeHttpServer(app, hub.limits.helloMs, HINT);
  server.on("upgrade", (request, socket, head) => {
    connections.rename(request.socket, "feed");
    feed.upgrade(request, socket, head);
  });
  connections.guard(server, { name: "http", refusal: TOO_MANY_CONNECTIONS });
  return { server, feed };
}
