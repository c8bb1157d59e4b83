import type { ServerResponse } from "node:http";
import { type Answer, headersOf, reasonOf } from "../wire/answer.ts";

/** Node keeps an unsent string twice, as text and as bytes, so a body above this is handed over as bytes. */
const LONG_BODY = 16 * 1024;

/** Head and body leave in one write: many clients read only once. */
export function sendAnswer(response: ServerResponse, answer: Answer): void {
  const { status, body, bytes } = answer;
  response
    .writeHead(status, reasonOf(answer), headersOf(answer))
    .end(bytes ?? (body.length > LONG_BODY ? Buffer.from(body) : body));
}
