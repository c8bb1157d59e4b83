import { unescape as percentDecode } from "node:querystring";
import type { Board, Outcome } from "@battleship/core";
import { headerOf, type LooseMessage, splitMessage } from "./message.ts";
import { findResult } from "./result-words.ts";
import { parseResult } from "./wording.ts";

/** What a server said to a shot. */
export type Reply =
  | { readonly kind: "result"; readonly outcome: Outcome }
  /** `earlier` is what a repeated shot did the first time, if the server says. */
  | { readonly kind: "refusal"; readonly status: number; readonly text: string; readonly earlier: Outcome | undefined }
  /** `cause` is in our words and never quotes the reply. */
  | { readonly kind: "unreadable"; readonly cause: string }
  | { readonly kind: "silence" };

const STATUS_LINE = /HTTP\/\d(?:\.\d)?[ \t]+(\d{3})/gi;
const WIN = /\b(wins?|won|winner|victory|game.?over|you.lose|i.los[et]|all\b.{0,30}\b(sunk|destroyed|gone))\b/i;
const NEGATION = /\b(not|false)\b|n't/i;
/** Anything longer is a page, in which "hit" may be a legend. */
const SENTENCE_LENGTH = 200;

/**
 * The one reader of replies. A result is whatever the reason phrase, the headers and the body say of `hit`,
 * `miss` and `sink`. If they disagree there is no result.
 */
export function readReply(text: string, target: Pick<Board, "hitsLeft">): Reply {
  if (text.trim() === "") return { kind: "silence" };
  const message = splitMessage(text);
  const status = refusalAmong([...text.matchAll(STATUS_LINE)].map((line) => Number(line[1])));
  const { all, sentence } = wordsOf(message);
  const said = findResult(all, sentence);
  const announcesWin = WIN.test(sentence) && !NEGATION.test(sentence);
  const landed = said?.ok ? said.value : announcesWin && target.hitsLeft === 1 && ({ result: "hit" } as const);

  // Some servers give the winning shot a status of their own invention. Under any other refusal, nothing landed.
  const isOwnInvention = status !== undefined && status > 410 && status < 500;
  if (landed && (!status || (isOwnInvention && landed.result !== "miss"))) return { kind: "result", outcome: landed };
  if (status) {
    const earlier = parseResult(headerOf(message, "result") ?? "");
    return { kind: "refusal", status, text: Buffer.from(message.body, "latin1").toString().trim(), earlier };
  }
  if (said && !said.ok) return { kind: "unreadable", cause: said.message };
  return {
    kind: "unreadable",
    cause: announcesWin ? "it announces a win before the 17th hit" : "it says neither hit nor miss",
  };
}

/** A success among several status lines outweighs the rest, but for one that says the shot never landed. */
function refusalAmong(statuses: readonly number[]): number | undefined {
  const refusals = statuses.filter((status) => status >= 400);
  if (!statuses.some((status) => status >= 200 && status < 400)) return refusals[0];
  return refusals.find((status) => status === 400 || status === 404 || status === 410);
}

/** All of the reply, for its fields; and the reason phrase and the body as a person would read them. */
function wordsOf({ startLine, headers, body }: LooseMessage): { all: string; sentence: string } {
  const plain = (...parts: string[]): string => percentDecode(parts.join("\n").replaceAll(STATUS_LINE, "\n"));
  const sentence = plain(startLine, body).replaceAll(/(<[^<>]*>|\s)+/g, " ");
  const all = plain(startLine, ...headers.map(([name, value]) => `${name}: ${value}`), body);
  return { all, sentence: sentence.length <= SENTENCE_LENGTH ? sentence : "" };
}
