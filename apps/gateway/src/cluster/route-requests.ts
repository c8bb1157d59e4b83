import { relayAnswer } from "@battleship/cluster";
import { refuse } from "@battleship/core";
import { type HttpContext, makeAnswering, readBody } from "@battleship/http";
import { NOT_HERE } from "@battleship/hub";
import type { NextFunction, Request, RequestHandler, Response } from "express";
import { readAdminBody } from "../api/routing.ts";
import { gatherFromAll, isForAllGateways } from "./gather.ts";
import { lookUpShard, shardInPath } from "./shard-of-request.ts";
import type { SiteMember } from "./site-member.ts";

/** A request waits this long for its room to have an owner, which is longer than a hand-over or a takeover takes. */
export const OWNER_WAIT_MS = 3000;
/** A gateway sets this when it is passed a request for a shard that it does not hold. The sender then tries again. */
const NOT_HERE_HEADER = "battleship-not-here";
const BROKEN = refuse(
  "no-owner",
  "the gateway that had this room was lost, perhaps after it had acted; send the request again",
);

/** Lets a request go on to this gateway's routes if its room is held here, and otherwise passes it to the owner. */
export function routeRequests(self: SiteMember, context: HttpContext): RequestHandler {
  const { control, peers, membership } = self;
  const { hub, network } = context;
  const { deny } = makeAnswering(context);

  async function route(request: Request, response: Response, next: NextFunction): Promise<void> {
    const isPassed = peers.passerOf(request.socket) !== undefined;
    if (isForAllGateways(request))
      return isPassed || !context.isAdmin(request) ? next() : gatherFromAll(self, context, request, response);
    let shard = shardInPath(request.url);
    if (shard === undefined) {
      await network.queue.turn(network.site.senderOf(request), "request");
      shard = await lookUpShard({ hub, journal: membership.journal }, request);
    }
    if (shard === undefined || control.holdings.has(shard)) return next();
    if (isPassed) return deny(request, response.setHeader(NOT_HERE_HEADER, "1"), NOT_HERE);

    const reached = await peers.reach(shard, OWNER_WAIT_MS, async (owner) => {
      const answer = await peers.forward(request, owner);
      if (answer === "unsent") return false;
      if (answer === "broken") deny(request, response, BROKEN);
      else if (answer.headers[NOT_HERE_HEADER]) answer.resume();
      else relayAnswer(answer, response);
      return answer === "broken" || !answer.headers[NOT_HERE_HEADER];
    });
    if (reached === "here") next();
    else if (reached === "nobody") deny(request, response, NOT_HERE);
  }

  return (request, response, next) => {
    const shard = shardInPath(request.url);
    // Most requests are shots for a room that is held here, or for the page's files. They go on without any wait.
    if (shard === undefined ? !/^\/(api|seats)\//i.test(request.path) : control.holdings.has(shard)) return next();
    const read = context.isAdmin(request) ? readAdminBody : readBody;
    read(request, response, (error) => {
      // An operator's request may be too large only because its token is wrong. Its own route can say that.
      if (error) next(/^\/api\/(admin|tournaments)/i.test(request.path) && read === readBody ? undefined : error);
      else route(request, response, next).catch(next);
    });
  };
}
