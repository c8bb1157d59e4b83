import { refuse } from "@battleship/core";
import type { ErrorRequestHandler, Request, RequestHandler, Response } from "express";
import readRawBody from "raw-body";
import { type Answer, errorAnswer, type HttpRefusal, refusalAnswer, tooLarge } from "../wire/answer.ts";
import { MAX_BODY_BYTES, parseShot, type ShotReading } from "../wire/shot.ts";

export type Deny = (request: Request, response: Response, refusal: HttpRefusal) => void;

const decoder = new TextDecoder();

/** Takes a body of any content type. Express's own reader would skip it once its client has closed the sending half. */
export function makeBodyReader(limit: number): RequestHandler {
  return (request, _response, next) => {
    const { "content-length": length, "transfer-encoding": encoding } = request.headers;
    // It may have been read already, by the shortcut for shots or to see which gateway the request is for.
    if (request.body || ((length ?? "0") === "0" && !encoding)) return next();
    readRawBody(request, { length, limit }, (error, body) => {
      request.body = body;
      // The rest of a body that is too large has to be read before the connection can be used again.
      if (error) request.resume();
      next(error);
    });
  };
}

export const readBody = makeBodyReader(MAX_BODY_BYTES);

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
  return (error: Error & { status?: number; limit?: number }, request, response, _next) => {
    const { status = 500, message } = error;
    if (status >= 500) report(error);
    if (response.headersSent) response.destroy();
    else if (status >= 500) deny(request, response, refuse("internal", "the server failed; its log says why"));
    else deny(request, response, status === 413 ? tooLarge(error.limit) : refuse("bad-request", message));
  };
}
