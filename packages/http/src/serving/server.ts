import { createServer, IncomingMessage, type Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { refuse } from "@battleship/core";
import { codeOf, Deadline, type FairQueue, hangUp, startsWithProxyHeader } from "@battleship/sockets";
import express, { type Express, type Request, type Response } from "express";
import { type HttpRefusal, refusalAnswer, serializeAnswer, tooSlow } from "../wire/answer.ts";
import { oneAtATime } from "./pipelining.ts";

/** Sees each request before the app does, and calls `route` for those that it leaves to the app. */
export type Shortcut = (request: Request, response: Response, route: () => void) => void;

export interface ServerOptions {
  /** The time for one whole request. */
  readonly requestMs: number;
  /** How long a connection is kept for its client's next request. */
  readonly idleMs: number;
  /** What to do, for a client whose request Node's parser refuses. */
  readonly hint: string;
  readonly queue: FairQueue;
  readonly shortcut?: Shortcut;
}

const UNTRUSTED_PROXY = refuse(
  "bad-request",
  "a load balancer sent a PROXY protocol header. The gateway's operator must give its address with --trust-proxy",
);

const LATEST_REQUEST = Symbol("the request that a connection is reading, or read last");
const IS_CLOSING = Symbol("whether a connection has sent what is not HTTP");
type Connection = Duplex & { [LATEST_REQUEST]?: IncomingMessage & { res?: ServerResponse }; [IS_CLOSING]?: boolean };

export function makeApp(): Express {
  return express().disable("x-powered-by").disable("etag");
}

export function makeHttpServer(app: Express, { requestMs, idleMs, hint, queue, shortcut }: ServerOptions): Server {
  // Express changes the prototype of every request and response, which is slow. These classes have it from the start.
  class AppRequest extends IncomingMessage {
    declare offersUpgrade: boolean;

    constructor(socket: Socket & Connection) {
      super(socket);
      socket[LATEST_REQUEST] = this;
    }

    // Java's HttpClient and curl --http2 offer an upgrade with an ordinary request, and Node would hand all such
    // requests to the WebSocket feed. Node sets this flag and then reads it back, so here it stays true only for a
    // WebSocket. It is also true on a closed connection, because that makes Node stop parsing what is left of it.
    get upgrade(): boolean {
      return this.socket?.destroyed || (this.offersUpgrade && /websocket/i.test(this.headers.upgrade ?? ""));
    }

    set upgrade(isOffered: boolean) {
      this.offersUpgrade = isOffered;
    }
  }
  class AppResponse<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request);
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response);

  function serve(incoming: IncomingMessage, outgoing: ServerResponse): void {
    // They are of the two classes above, which have Express's prototypes.
    const [request, response] = [incoming as Request, outgoing as Response];
    request.res = response;
    if (shortcut) shortcut(request, response, () => app(request, response));
    else app(request, response);
  }

  // Node's own time limit would blame a client for a stall of ours, so a `Deadline` times the last tenth of it.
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
    oneAtATime(serve, queue),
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

/**
 * Bad bytes may follow a whole request, as when a client sends a body with no length. That request's shot has been
 * fired, so the client gets its result and no refusal, and then the connection is closed.
 */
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

function explain(error: Error & { rawPacket?: Buffer }, hint: string): HttpRefusal {
  if (error.rawPacket && startsWithProxyHeader(error.rawPacket)) return UNTRUSTED_PROXY;
  if (codeOf(error) === "HPE_HEADER_OVERFLOW") return refuse("headers-too-large", "the headers are longer than 16 KiB");
  return refuse("bad-request", `this is not valid HTTP (${error.message}). ${hint}`);
}
