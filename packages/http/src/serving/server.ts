import { createServer, IncomingMessage, type Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { refuse } from "@battleship/core";
import { codeOf, Deadline, type FairQueue, hangUp } from "@battleship/sockets";
import express, { type Express } from "express";
import { type HttpRefusal, refusalAnswer, serializeAnswer, tooSlow } from "../wire/answer.ts";
import { oneAtATime } from "./pipelining.ts";

export interface ServerOptions {
  /** The time for one whole request. */
  readonly requestMs: number;
  /** How long a connection is kept for its client's next request. */
  readonly idleMs: number;
  /** What to do, for a client whose request Node's parser refuses. */
  readonly hint: string;
  readonly queue: FairQueue;
}

const LATEST_REQUEST = Symbol("the request that a connection is reading, or read last");
const IS_CLOSING = Symbol("whether a connection has sent what is not HTTP");
type Connection = Duplex & { [LATEST_REQUEST]?: IncomingMessage & { res?: ServerResponse }; [IS_CLOSING]?: boolean };

export function makeApp(): Express {
  return express().disable("x-powered-by").disable("etag");
}

export function makeHttpServer(app: Express, { requestMs, idleMs, hint, queue }: ServerOptions): Server {
  // Express gives every request and response a new prototype, which is slow unless they have it already.
  class AppRequest extends IncomingMessage {
    declare offersUpgrade: boolean;

    constructor(socket: Socket & Connection) {
      super(socket);
      socket[LATEST_REQUEST] = this;
    }

    // Java's HttpClient and curl --http2 offer an upgrade with an ordinary request, and Node would hand all such
    // requests to the WebSocket feed. It sets this flag and reads it back, so only a WebSocket's keeps it.
    // An upgrade also stops the parser, which would otherwise go through all that a closed connection had sent.
    get upgrade(): boolean {
      return this.socket?.destroyed || (this.offersUpgrade && /websocket/i.test(this.headers.upgrade ?? ""));
    }

    set upgrade(isOffered: boolean) {
      this.offersUpgrade = isOffered;
    }
  }
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);

  // Node's own clock knows nothing of our stalls, so a `Deadline` times the last tenth.
  const lastTenthMs = Math.ceil(requestMs / 10);
  const server = createServer(
    {
      IncomingMessage: AppRequest,
      ServerResponse: AppResponse,
      requireHostHeader: false,
      headersTimeout: requestMs - lastTenthMs,
      requestTimeout: requestMs - lastTenthMs,
      connectionsCheckingInterval: Math.ceil(requestMs / 20),
      keepAliveTimeout: Math.ceil(idleMs),
    },
    oneAtATime(app, queue),
  );
  server.on("clientError", (error, socket: Connection) => {
    if (codeOf(error) === "ERR_HTTP_REQUEST_TIMEOUT") turnAwayIfStillLate(socket, lastTenthMs, tooSlow(requestMs));
    else turnAwayAfterAnswer(socket, explain(error, hint));
  });
  // An answer waits for the journal, and a client may have closed its sending half by then.
  return Object.assign(server, { httpAllowHalfOpen: true });
}

function turnAwayIfStillLate(socket: Connection, graceMs: number, refusal: HttpRefusal): void {
  const answered = socket[LATEST_REQUEST]?.complete && socket[LATEST_REQUEST];
  new Deadline(graceMs, () => {
    const request = socket[LATEST_REQUEST];
    if (!request?.complete || request === answered) turnAway(socket, refusal);
  });
}

/** Bad bytes after a whole request, such as a body with no length, must not be taken for the answer to its shot. */
function turnAwayAfterAnswer(socket: Connection, refusal: HttpRefusal): void {
  const request = socket[LATEST_REQUEST];
  const pending = request?.complete && !request.res?.writableEnded && request.res;
  if (!pending) turnAway(socket, refusal);
  else if (!socket[IS_CLOSING]) pending.once("close", () => hangUp(socket));
  socket[IS_CLOSING] = true;
}

function turnAway(socket: Duplex, refusal: HttpRefusal): void {
  hangUp(socket, serializeAnswer(refusalAnswer(refusal)));
}

function explain(error: Error, hint: string): HttpRefusal {
  if (codeOf(error) === "HPE_HEADER_OVERFLOW") return refuse("headers-too-large", "the headers are longer than 16 KiB");
  return refuse("bad-request", `this is not valid HTTP (${error.message}). ${hint}`);
}
