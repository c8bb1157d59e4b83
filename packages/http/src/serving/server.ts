import { createServer, IncomingMessage, type Server, ServerResponse } from "node:http";
import { refuse } from "@battleship/core";
import { codeOf, hangUp } from "@battleship/sockets";
import express, { type Express } from "express";
import { type HttpRefusal, refusalAnswer, serializeAnswer } from "../wire/answer.ts";

export function makeApp(): Express {
  return express().disable("x-powered-by").disable("etag");
}

/** Serves an app. `hint` says what to do to a client whose request Node's parser refuses. */
export function makeHttpServer(app: Express, headersMs: number, hint: string): Server {
  // Express gives every request and response a new prototype, which is slow unless they have it already.
  class AppRequest extends IncomingMessage {
    // Java's HttpClient and curl --http2 offer an upgrade with an ordinary request, and Node would hand all such
    // requests to the WebSocket feed. It sets this flag and reads it back, so only a WebSocket's keeps it.
    declare offersUpgrade: boolean;
    get upgrade(): boolean {
      return this.offersUpgrade && /websocket/i.test(this.headers.upgrade ?? "");
    }
    set upgrade(isOffered: boolean) {
      this.offersUpgrade = isOffered;
    }
  }
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);

  const server = createServer(
    {
      IncomingMessage: AppRequest,
      ServerResponse: AppResponse,
      requireHostHeader: false,
      headersTimeout: headersMs,
      requestTimeout: headersMs,
      connectionsCheckingInterval: headersMs / 20,
    },
    app,
  );
  server.on("clientError", (error, socket) => {
    hangUp(socket, serializeAnswer(refusalAnswer(explain(error, headersMs, hint))));
  });
  // An answer waits for the journal, and a client may have closed its sending half by then.
  return Object.assign(server, { httpAllowHalfOpen: true });
}

function explain(error: Error, headersMs: number, hint: string): HttpRefusal {
  const code = codeOf(error);
  if (code === "ERR_HTTP_REQUEST_TIMEOUT")
    return refuse("timeout", `no whole request came within ${headersMs / 1000} s`);
  if (code === "HPE_HEADER_OVERFLOW") return refuse("headers-too-large", "the headers are longer than 16 KiB");
  return refuse("bad-request", `this is not valid HTTP (${error.message}). ${hint}`);
}
