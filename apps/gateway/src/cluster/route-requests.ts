import { relayAnswer } from "@battleship/cluster";
import { refuse } from "@battleship/core";
import { type HttpContext, makeAnswering, readBody } from "@battleship/http";
import { NOT_HERE } from "@battleship/hub";
import type { NextFunction, Request, RequestHandler, Response } from "express";
import { readAdminBody } from "../api/routing.ts";
import { gatherFromAll, isForAll } from "./gather.ts";
import { lookUpShard, shardInPath } from "./shard-of-request.ts";
import type { SiteMember } from "./site-member.ts";

/** A request waits this long for its room to have an owner, which is longer than a hand-over or a takeover takes. */
export const OWNER_WAIT_MS = 3000;
/** On the answer of a gateway that was passed a request for a shard that it does not hold, and did nothing. */
const NOT_HERE_HEADER = "battleship-not-here";
const BROKEN = refuse(
  "no-owner",
  "the gateway that had this room was lost, perhaps after it had acted; send the request again",
);

export function routeRequests(self: SiteMember, context: HttpContext): RequestHandler {
  const { control, peers, membership } = self;
  const { hub, network } = context;
  const { deny } = makeAnswering(context);

  async function route(request: Request, response: Response, next: NextFunction): Promise<void> {
    const isPassed = peers.passerOf(request.socket) !== undefined;
    if (isForAll(request))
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
    // A shot at its owner goes through with no promise, and so do the page's files.
    if (shard === undefined ? !/^\/(api|seats)\//i.test(request.path) : control.holdings.has(shard)) return next();
    const read = context.isAdmin(request) ? readAdminBody : readBody;
    read(request, response, (error) => {
      // Its own route refuses a large body that comes without the token, and says which of the two is wrong.
      if (error) next(/^\/api\/(admin|tournaments)/i.test(request.path) && read === readBody ? undefined : error);
      else route(request, response, next).catch(next);
    });
  };
}
