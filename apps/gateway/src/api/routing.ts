import { accept, refuse } from "@battleship/core";
import { type Found, type HttpContext, makeAnswering, makeBodyReader } from "@battleship/http";
import { type Answer, FOREIGN_PAGE, type HttpRefusal, jsonAnswer, NO_CONTENT } from "@battleship/http/wire";
import type { Request, RequestHandler } from "express";

/** Room for a roster of the most entrants, with all the columns of a course system's export. */
const ADMIN_BODY_BYTES = 2 * 1024 * 1024;

export const NOT_THE_ADMIN = refuse("unauthorized", "this needs the admin token, as Authorization: Bearer TOKEN");

export type Handler = (request: Request) => Found<Answer> | Promise<Found<Answer>>;

export interface Routing {
  /** For a route that anyone may call. */
  open(handle: Handler): RequestHandler[];
  /** For a route that needs the admin token. The body is read only once the token has been seen. */
  guarded(handle: Handler): RequestHandler[];
  /** Logs what the holder of the admin token has done. */
  logAct(request: Request, act: string, facts?: object): void;
}

export function makeRouting(context: HttpContext): Routing {
  const { reply, deny, inTurn } = makeAnswering(context);
  const answer =
    (handle: Handler): RequestHandler =>
    async (request, response) => {
      const found = await handle(request);
      if (found.ok) reply(response, found.value);
      else deny(request, response, found);
    };
  const guard: RequestHandler = (request, response, next) => {
    if (context.network.site.isFromForeignPage(request)) deny(request, response, FOREIGN_PAGE);
    else if (context.isAdmin(request)) next();
    else deny(request, response, NOT_THE_ADMIN);
  };
  return {
    open: (handle) => [inTurn, answer(handle)],
    guarded: (handle) => [inTurn, guard, makeBodyReader(ADMIN_BODY_BYTES), answer(handle)],
    logAct: (request, act, facts) =>
      context.hub.log.info({ by: context.network.site.senderOf(request), ...facts }, `admin: ${act}`),
  };
}

export function asJson(found: Found<unknown>, status = 200): Found<Answer> {
  return found.ok ? accept(jsonAnswer(status, found.value)) : found;
}

export function asDone(refusal: HttpRefusal | undefined): Found<Answer> {
  return refusal ?? accept(NO_CONTENT);
}
