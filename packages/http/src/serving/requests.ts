import { refuse } from "@battleship/core";
import express, { type ErrorRequestHandler, type Request, type RequestHandler, type Response } from "express";
import { type Answer, errorAnswer, type HttpRefusal, refusalAnswer, TOO_LARGE } from "../wire/answer.ts";
import { MAX_BODY_BYTES, parseShot, type ShotReading } from "../wire/shot.ts";

export type Deny = (request: Request, response: Response, refusal: HttpRefusal) => void;

const rawBody = express.raw({ type: () => true, limit: MAX_BODY_BYTES, inflate: false });
const decoder = new TextDecoder();

/** Takes a body of any content type. Most shots have none, and skip the parser's cost. */
export const readBody: RequestHandler = (request, response, next) => {
  const { "content-length": length = "0", "transfer-encoding": encoding } = request.headers;
  if (length === "0" && !encoding) next();
  else rawBody(request, response, next);
};

function bodyOf(request: Request): string {
  return request.body ? decoder.decode(request.body) : "";
}

export function shotOf(request: Request): ShotReading {
  const mark = request.url.indexOf("?");
  return parseShot(mark < 0 ? "" : request.url.slice(mark + 1), bodyOf(request));
}

/** The API's refusals are JSON. The 10×10 protocol's and the pages' are plain text. */
export function answerRefusal({ originalUrl, method }: Request, refusal: HttpRefusal): Answer {
  const isApi = method === "DELETE" || /^\/api\/|\/(state|chat)(\?|$)/.test(originalUrl);
  return isApi ? errorAnswer(refusal) : refusalAnswer(refusal);
}

/** For what no route took. A shot that went astray must not get 404, which means "off the board". */
export function refuseTheRest(deny: Deny, hint: string): RequestHandler {
  return (request, response) => {
    const { method, path, url } = request;
    if (!path.startsWith("/api/") && (method === "POST" || /\bx=.*y=|\by=.*x=/.test(url.slice(-200)))) {
      deny(
        request,
        response,
        refuse("bad-shot", `a shot is a POST to / with x=5&y=7 in its query or its body. ${hint}`),
      );
    } else {
      deny(request, response, refuse("not-found", `there is nothing to ${method} at that path`));
    }
  };
}

export function explainErrors(deny: Deny, report: (error: unknown) => void): ErrorRequestHandler {
  return (error: Error & { status?: number }, request, response, _next) => {
    const { status = 500, message } = error;
    if (status >= 500) report(error);
    if (response.headersSent) response.destroy();
    else if (status >= 500) deny(request, response, refuse("internal", "the server failed; its log says why"));
    else deny(request, response, status === 413 ? TOO_LARGE : refuse("bad-request", message));
  };
}
