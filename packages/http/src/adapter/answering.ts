import type { Lane } from "@battleship/sockets";
import type { RequestHandler, Response } from "express";
import { answerRefusal, type Deny } from "../serving/requests.ts";
import { sendAnswer } from "../serving/send.ts";
import type { Answer } from "../wire/answer.ts";
import type { HttpContext } from "./context.ts";

export interface Answering {
  /** Sends an answer that may be large, and counts what its client leaves unread against the memory limits. */
  reply(response: Response, answer: Answer): void;
  deny: Deny;
  /** Middleware that lets a request go on when it is its sender's turn. Shots do without it. */
  inTurn: RequestHandler;
  /** The same, for work that has a line of its own. */
  inLane(lane: Lane): RequestHandler;
}

export function makeAnswering({ hub, network }: HttpContext): Answering {
  const { site, queue, unsent } = network;
  const inLane: Answering["inLane"] = (lane) => (request, _response, next) =>
    queue.turn(site.senderOf(request), lane).then(next);
  return {
    reply(response, answer) {
      sendAnswer(response, answer);
      unsent.note(response.req.socket, site.senderOf(response.req));
    },
    deny(request, response, refusal) {
      hub.countRefusal("http", refusal.code);
      sendAnswer(response, answerRefusal(request, refusal));
    },
    inTurn: inLane("request"),
    inLane,
  };
}
