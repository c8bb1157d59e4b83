import { createServer, IncomingMessage, type RequestListener, type Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { refuse } from "@battleship/core";
import { codeOf, hangUp } from "@battleship/sockets";
import express, { type Express } from "express";
import { type HttpRefusal, refusalAnswer, serializeAnswer } from "../wire/answer.ts";

const MAX_PIPELINED = 1000;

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
    oneAtATime(app),
  );
  server.on("clientError", (error, socket) => {
    hangUp(socket, serializeAnswer(refusalAnswer(explain(error, headersMs, hint))));
  });
  // An answer waits for the journal, and a client may have closed its sending half by then.
  return Object.assign(server, { httpAllowHalfOpen: true });
}

/** Pipelined requests wait their turn, so a client that never reads costs one answer and not all of them. */
function oneAtATime(app: Express): RequestListener {
  const queued = new WeakMap<Socket, number>();
  const count = (socket: Socket, change: number): number => {
    const length = (queued.get(socket) ?? 0) + change;
    queued.set(socket, length);
    return length;
  };
  return (request, response) => {
    if (response.socket) return app(request, response);
    if (count(request.socket, 1) > MAX_PIPELINED) return request.socket.destroy();
    return response.once("socket", () => {
      count(request.socket, -1);
      // Node is still handing the socket over, and would end an answer given now twice.
      process.nextTick(app, request, response);
    });
  };
}

function explain(error: Error, headersMs: number, hint: string): HttpRefusal {
  const code = codeOf(error);
  if (code === "ERR_HTTP_REQUEST_TIMEOUT")
    return refuse("timeout", `no whole request came within ${headersMs / 1000} s`);
  if (code === "HPE_HEADER_OVERFLOW") return refuse("headers-too-large", "the headers are longer than 16 KiB");
  return refuse("bad-request", `this is not valid HTTP (${error.message}). ${hint}`);
}
