import { gzipSync } from "node:zlib";
import { accept, refuse } from "@battleship/core";
import { type Found, type HttpContext, makeAnswering, makeBodyReader } from "@battleship/http";
import { type Answer, FOREIGN_PAGE, type HttpRefusal, jsonAnswer, NO_CONTENT } from "@battleship/http/wire";
import type { Lane } from "@battleship/sockets";
import type { Request, RequestHandler } from "express";
import { bearerOf } from "../admin-token.ts";

/** The limit fits a roster of 500 entrants with all the columns of a course system's export. */
export const readAdminBody = makeBodyReader(2 * 1024 * 1024);

const GZIP_FROM = 4096;

const NO_TOKEN = refuse("unauthorized", "this needs the admin token, as Authorization: Bearer TOKEN");
const WRONG_TOKEN = refuse("unauthorized", "that is not this gateway's admin token");

export function notTheAdmin(request: Request): HttpRefusal {
  return bearerOf(request) === undefined ? NO_TOKEN : WRONG_TOKEN;
}

export type Handler = (request: Request) => Found<Answer> | Promise<Found<Answer>>;

export interface Routing {
  /** For a route that anyone may call. */
  open(handle: Handler, lane?: Lane): RequestHandler[];
  /** For a route that needs the admin token. The body is read only once the token has been seen. */
  guarded(handle: Handler): RequestHandler[];
  /** Logs what the holder of the admin token has done. */
  logAct(request: Request, act: string, facts?: object): void;
}

export function makeRouting(context: HttpContext): Routing {
  const { reply, deny, inTurn, inLane } = makeAnswering(context);
  const { site } = context.network;
  const answer =
    (handle: Handler): RequestHandler =>
    async (request, response) => {
      const found = await handle(request);
      if (found.ok) reply(response, found.value.body.length > GZIP_FROM ? gzipped(request, found.value) : found.value);
      else deny(request, response, found);
    };
  const guard: RequestHandler = (request, response, next) => {
    if (site.isFromForeignPage(request)) deny(request, response, FOREIGN_PAGE);
    else if (context.isAdmin(request)) next();
    else deny(request, response, notTheAdmin(request));
  };
  return {
    open: (handle, lane = "request") => [inLane(lane), answer(handle)],
    guarded: (handle) => [inTurn, guard, readAdminBody, answer(handle)],
    logAct: (request, act, facts) => context.hub.log.info({ by: site.senderOf(request), ...facts }, `admin: ${act}`),
  };
}

/** Compresses synchronously, because a gzip stream would take several turns of a busy event loop. */
function gzipped(request: Request, answer: Answer): Answer {
  const headers = { Vary: "Accept-Encoding" };
  if (!request.acceptsEncodings("gzip")) return { ...answer, headers };
  return { ...answer, headers: { ...headers, "Content-Encoding": "gzip" }, bytes: gzipSync(answer.body, { level: 1 }) };
}

export function asJson(found: Found<unknown>, status = 200): Found<Answer> {
  return found.ok ? accept(jsonAnswer(status, found.value)) : found;
}

export function asDone(refusal: HttpRefusal | undefined): Found<Answer> {
  return refusal ?? accept(NO_CONTENT);
}
