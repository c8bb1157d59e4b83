import { STATUS_CODES } from "node:http";
import { type Cell, type Outcome, type Refusal, refuse } from "@battleship/core";
import { MAX_BODY_BYTES } from "./shot.ts";
import { makeResult, type Wording } from "./wording.ts";

/** A whole response, for Node's server or for a bare socket. */
export interface Answer {
  readonly status: number;
  readonly reason?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly type?: string;
  readonly body: string;
  /** The body as it is to be sent, if that is not its plain text. */
  readonly bytes?: Uint8Array;
}

/** Every refusal that can go out over HTTP. */
export const STATUS_OF = {
  "bad-shot": 400,
  "bad-request": 400,
  "bad-board": 400,
  "name-too-long": 400,
  "name-reserved": 400,
  "unknown-strategy": 400,
  unauthorized: 401,
  "unknown-entry": 401,
  forbidden: 403,
  "foreign-page": 403,
  "foreign-host": 403,
  "join-first": 403,
  "off-board": 404,
  "not-found": 404,
  "wrong-method": 405,
  timeout: 408,
  conflict: 409,
  "nothing-owed": 409,
  ended: 409,
  "already-held": 409,
  "no-opponent": 409,
  "out-of-turn": 409,
  withdrawn: 409,
  "not-classic": 409,
  "use-seat-port": 409,
  "server-in-use": 409,
  repeated: 410,
  "too-large": 413,
  "chat-rate": 429,
  "chat-allowance": 429,
  "too-many-seats": 429,
  "address-budget": 429,
  "too-many-connections": 429,
  "headers-too-large": 431,
  internal: 500,
  "no-port": 503,
  "no-owner": 503,
  "no-database": 503,
  "disk-full": 503,
  "journal-stuck": 503,
  stopping: 503,
} as const;

export type HttpRefusal = Refusal<keyof typeof STATUS_OF>;

export const FOREIGN_PAGE = refuse("foreign-page", "a page of another site may not act here");
export const FOREIGN_HOST = refuse("foreign-host", "the Host header names another site; use localhost");
export const NO_DATABASE = refuse("no-database", "this gateway cannot reach the database just now");
export const NO_CONTENT: Answer = { status: 204, body: "" };

export function tooLarge(limit = MAX_BODY_BYTES): HttpRefusal {
  return refuse("too-large", `a request's body is at most ${limit} bytes`);
}

export const TOO_LARGE = tooLarge();

export function tooSlow(requestMs: number): HttpRefusal {
  return refuse("timeout", `no whole request came within ${requestMs / 1000} s`);
}

const TEXT = "text/plain; charset=utf-8";

/** What HTTP demands beside some statuses. */
const REQUIRED_HEADERS: Partial<Record<HttpRefusal["code"], Answer["headers"]>> = {
  unauthorized: { "WWW-Authenticate": "Bearer" },
  "unknown-entry": { "WWW-Authenticate": "Bearer" },
  "wrong-method": { Allow: "GET, HEAD" },
};

/** The result is the reason phrase too, since some clients read only that. */
export function resultAnswer(shot: Cell & Outcome, wording?: Wording): Answer {
  const body = makeResult(shot, wording);
  const answer = { status: 200, reason: body, body };
  return wording?.header ? { ...answer, headers: { [wording.header]: body } } : answer;
}

/** `earlier` lets a client whose first reply was lost still record the result. */
export function refusalAnswer({ code, message }: HttpRefusal, earlier?: Cell & Outcome): Answer {
  const headers = { "Error-Code": code, ...REQUIRED_HEADERS[code], ...(earlier && { Result: makeResult(earlier) }) };
  return { status: STATUS_OF[code], body: `${message}\n`, headers };
}

export function jsonAnswer(status: number, value: unknown): Answer {
  return { status, type: "application/json; charset=utf-8", body: JSON.stringify(value) };
}

export function errorAnswer({ code, message }: HttpRefusal): Answer {
  return { ...jsonAnswer(STATUS_OF[code], { error: { code, message } }), headers: REQUIRED_HEADERS[code] };
}

/** Names and values in turn, as Node takes them. */
export function headersOf({ status, headers, type = TEXT, body, bytes }: Answer): string[] {
  if (status === 204) return [];
  const list = ["Content-Type", type, "Content-Length", `${Buffer.byteLength(bytes ?? body)}`];
  // The protocol's own results hold no user's text and need no protection. Extra headers would confuse simple clients.
  if (!body.startsWith("hit=")) list.push("X-Content-Type-Options", "nosniff", "Cache-Control", "no-store");
  if (headers) list.push(...Object.entries(headers).flat());
  return list;
}

export function reasonOf({ reason, status }: Answer): string {
  return reason || STATUS_CODES[status] || "";
}

/** The whole response for a bare socket. `method` is the request's. */
export function serializeAnswer(answer: Answer, method = "GET"): string {
  const headers = headersOf(answer).map((part, index) => (index % 2 === 0 ? `${part}: ` : `${part}\r\n`));
  const body = method === "HEAD" ? "" : answer.body;
  return `HTTP/1.1 ${answer.status} ${reasonOf(answer)}\r\n${headers.join("")}Connection: close\r\n\r\n${body}`;
}

export const TOO_MANY_CONNECTIONS = serializeAnswer(
  errorAnswer(refuse("too-many-connections", "this address has too many connections open; close some")),
);
