import type { ServerResponse } from "node:http";
import { type Answer, headersOf, reasonOf } from "../wire/answer.ts";

/** Head and body leave in one write: many clients read only once. */
export function sendAnswer(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, reasonOf(answer), headersOf(answer)).end(answer.body);
}
