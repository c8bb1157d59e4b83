import { unescape as percentDecode } from "node:querystring";
import { accept, type Board, CLASSIC_SHIPS, type Outcome, type Result, refuse } from "@battleship/core";
import { headerOf, type LooseMessage, splitMessage } from "./message.ts";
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
/** `hit=1`, `Hit: true`, `"sunk": "D"`, `<miss>1`. A value that a second number follows is a coordinate. */
const FIELD =
  /(hit|miss|s[iua]nk)(?:[_ -]?ship)?["']?[ \t]{0,4}[=:>][ \t]{0,4}(?:b?["']|\[["']?){0,2}(\w*?)(?=hit|miss|s[iu]nk|\W|$)(?!, ?\d)/gi;
const YES = /^(1|true|yes)$/i;
const NO = /^(0|false|no)$/i;
const WIN = /\b(wins?|won|winner|victory|game.?over|you.lose|i.los[et]|all\b.{0,30}\b(sunk|destroyed|gone))\b/i;
/** Words beside which a bare "hit" or "miss" may mean something else. */
const HEDGE =
  /\b(no|not|never|already|again|invalid|error|out|false|near|almost)\b|n't|(hit|miss)\W{1,4}[01]\b(?!, ?\d)/i;
const SENTENCE_LENGTH = 200;

/**
 * The one reader of replies. A result is whatever the reason phrase, the headers and the body say of `hit`,
 * `miss` and `sink`, as fields or else as a short sentence. If they disagree there is no result.
 */
export function readReply(text: string, target: Pick<Board, "hitsLeft">): Reply {
  if (text.trim() === "") return { kind: "silence" };
  const message = splitMessage(text);
  const statuses = [...text.matchAll(STATUS_LINE)].map((line) => Number(line[1]));
  const { fields, sentence } = wordsOf(message);
  const refusal = refusalAmong(statuses);
  const said = outcomeIn(fields, refusal ? "" : sentence);

  // Some servers give the winning shot a status of their own invention. Under the protocol's refusals, none counts.
  const isOwnInvention = refusal !== undefined && refusal > 410 && refusal < 500;
  if (said?.ok && (!refusal || (isOwnInvention && said.value.result !== "miss"))) {
    return { kind: "result", outcome: said.value };
  }
  const isDecisive =
    !said && target.hitsLeft === 1 && refusal !== 409 && WIN.test(sentence) && !/\bnot\b|n't/i.test(sentence);
  if (isDecisive) return { kind: "result", outcome: { result: "hit" } };
  if (refusal) {
    const earlier = parseResult(headerOf(message, "result") ?? "");
    return { kind: "refusal", status: refusal, text: Buffer.from(message.body, "latin1").toString().trim(), earlier };
  }
  if (said && !said.ok) return { kind: "unreadable", cause: said.message };
  const cause = WIN.test(sentence) ? "it announces a win before the 17th hit" : "it says neither hit nor miss";
  return { kind: "unreadable", cause };
}

/** A success among several status lines outweighs the rest, but for one that says the shot never landed. */
function refusalAmong(statuses: readonly number[]): number | undefined {
  const refusals = statuses.filter((status) => status >= 400);
  if (!statuses.some((status) => status >= 200 && status < 400)) return refusals[0];
  return refusals.find((status) => status === 400 || status === 404 || status === 410);
}

function wordsOf({ startLine, headers, body }: LooseMessage): { fields: string; sentence: string } {
  const plain = (parts: string[]): string => percentDecode(parts.join("\n").replaceAll(STATUS_LINE, "\n"));
  const telling = headers.filter(([name]) => /result|outcome|response|message|status/.test(name));
  const fields = plain([startLine, ...headers.map(([name, value]) => `${name}: ${value}`), body]);
  const prose = plain([startLine, ...telling.map(([, value]) => value), body]).replaceAll(/<[^<>]*>/g, " ");
  const sentence = prose.replaceAll(FIELD, (field, _name, value) => (value ? " " : field)).replaceAll(/\s+/g, " ");
  return { fields, sentence: sentence.length <= SENTENCE_LENGTH ? sentence : "" };
}

function outcomeIn(text: string, sentence: string): Result<Outcome, "ambiguous"> | undefined {
  const verdicts = new Set<boolean>();
  const sinks = new Set<number | undefined>();
  for (const [, spelling = "", value = ""] of text.matchAll(FIELD)) {
    const name = spelling.toLowerCase();
    if (name !== "hit" && name !== "miss") {
      if (YES.test(value) || shipNamed(value) !== undefined) sinks.add(shipNamed(value));
    } else if (YES.test(value) || NO.test(value)) {
      verdicts.add(YES.test(value) === (name === "hit"));
    } else if (value) {
      return refuse("ambiguous", `its ${name} field is neither 0 nor 1`);
    }
  }

  if (verdicts.size === 0 && /\b(hit|miss|missed|s[iua]nk)\b(?!["']?[=:])/i.test(sentence)) {
    if (HEDGE.test(sentence)) return refuse("ambiguous", "its words could mean a hit or a miss; send hit=0 or hit=1");
    if (/\bmiss(ed)?\b/i.test(sentence)) verdicts.add(false);
    if (/\b(hit|s[iua]nk)\b/i.test(sentence)) verdicts.add(true);
    if (/\bs[iua]nk\b(?!["']?[=:])/i.test(sentence)) sinks.add(undefined);
  }
  if (verdicts.size > 1) return refuse("ambiguous", "it says both hit and miss");
  if (verdicts.has(false)) return accept({ result: "miss" });

  const inWords = sinks.has(undefined) ? sentence.split(/\W+/).map(shipNamed) : [];
  const [ship, another] = [...new Set([...sinks, ...inWords])].filter((named) => named !== undefined);
  if (sinks.size > 0)
    return accept(ship === undefined || another !== undefined ? { result: "sunk" } : { result: "sunk", ship });
  return verdicts.size > 0 ? accept({ result: "hit" }) : undefined;
}

function shipNamed(word: string): number | undefined {
  const upper = word.toUpperCase();
  const ship = CLASSIC_SHIPS.findIndex(({ letter, name }) => upper === letter || upper === name.toUpperCase());
  return ship < 0 ? undefined : ship;
}
