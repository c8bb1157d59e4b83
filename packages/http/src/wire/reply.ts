import { unescape as percentDecode } from "node:querystring";
import { accept, type Cell, type Outcome, type Result, refuse } from "@battleship/core";
import { headerOf, type LooseMessage, splitMessage } from "./message.ts";
import { statementsInFields, withoutFields } from "./result-fields.ts";
import { announcesWin, statementsInProse, wordsIn } from "./result-prose.ts";
import { type Statement, shipNamed } from "./statement.ts";
import { parseResult } from "./wording.ts";

/** What a server said to a shot. */
export type Reply =
  | { readonly kind: "result"; readonly outcome: Outcome }
  /** `earlier` is what a repeated shot did the first time, if the server says. */
  | { readonly kind: "refusal"; readonly status: number; readonly text: string; readonly earlier: Outcome | undefined }
  /** `cause` is in our words and never quotes the reply. `isLate` means that nothing came in time. */
  | { readonly kind: "unreadable"; readonly cause: string; readonly isLate?: boolean }
  | { readonly kind: "silence" };

/** What is known of a shot before its reply is read. */
export interface FiredShot {
  readonly cell: Cell;
  /** The hits that the server's fleet could still take before this shot. */
  readonly hitsLeft: number;
}

const STATUS_LINE = /HTTP\/\d(?:\.\d)?[ \t]+(\d{3})/gi;
/** An empty value in a table, which must not vanish with the markup and leave its name to be read as a word. */
const EMPTY_CELL = /<td\b[^<>]*>\s*<\/td>/gi;
/** A longer reply is probably a page, where "hit" may be part of a legend, so it is not read as a sentence. */
const SENTENCE_LENGTH = 200;
/** These never hold a result. */
const ROUTINE_HEADERS = ["content-type", "content-length", "connection", "keep-alive", "date", "server", "game"];

/**
 * Reads a 10×10 server's reply to a shot. The result is whatever the reason phrase, the headers and the body say of
 * `hit`, `miss` and `sink`. If they disagree there is no result.
 */
export function readReply(text: string, { cell, hitsLeft }: FiredShot): Reply {
  if (text.trim() === "") return { kind: "silence" };
  const message = splitMessage(text);
  const plain = plainResultOf(message);
  if (plain) return { kind: "result", outcome: plain };
  const status = refusalAmong([...text.matchAll(STATUS_LINE)].map((line) => Number(line[1])));
  const { all, sentence } = wordsOf(message);
  const said = findResult(all, sentence, cell);
  const isWin = announcesWin(sentence, cell);
  const landed = said?.ok ? said.value : isWin && hitsLeft === 1 && ({ result: "hit" } as const);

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
    cause: isWin ? "it announces a win before the 17th hit" : "it says neither hit nor miss",
  };
}

/**
 * Most replies are spelled just as the protocol spells them. Recognizing those first saves `battleship client`, which
 * is started once for every shot, from compiling the large patterns that read all other replies.
 */
function plainResultOf({ startLine, headers, body }: LooseMessage): Outcome | undefined {
  const reason = /^HTTP\/1\.[01] 200 (.*)$/.exec(startLine)?.[1];
  const isPlain = (reason === "OK" || reason === body) && headers.every(([name]) => ROUTINE_HEADERS.includes(name));
  return isPlain ? parseResult(body) : undefined;
}

/** Reads a result from a reply's fields, or failing that from its one short sentence. Gives nothing if it has none. */
function findResult(text: string, sentence: string, cell: Cell): Result<Outcome, "ambiguous"> | undefined {
  const fields = statementsInFields(text);
  if (!fields.ok) return fields;
  const prose = withoutFields(sentence);
  const words = wordsIn(prose);
  // If a field says hit or miss, the prose is only checked for a contradiction. A sink field alone is not trusted so
  // far, because many servers go on sending their last sink.
  const doubts = words.some((word) => /^miss(ed)?$/.test(word)) ? [{ isHit: false }] : [];
  const spoken = fields.value.some((statement) => "isHit" in statement)
    ? accept(doubts)
    : statementsInProse(prose, cell);
  return spoken.ok ? combine([...fields.value, ...spoken.value], words) : spoken;
}

/** If a sink does not name its ship, the name is looked for among the sentence's `words`. */
function combine(statements: readonly Statement[], words: readonly string[]): Result<Outcome, "ambiguous"> | undefined {
  const verdicts = new Set(statements.flatMap((statement) => ("isHit" in statement ? [statement.isHit] : [])));
  const sinks = statements.flatMap((statement) => ("sunk" in statement ? [statement.sunk] : []));
  if (verdicts.size > 1) return refuse("ambiguous", "it says both hit and miss");
  // Many servers get sinks wrong, and even go on naming one after a miss. Their hits and misses are right.
  if (verdicts.has(false)) return accept({ result: "miss" });
  if (sinks.length === 0) return verdicts.size > 0 ? accept({ result: "hit" }) : undefined;
  const named = sinks.includes(undefined) ? [...sinks, ...words.map(shipNamed)] : sinks;
  const [ship, another] = [...new Set(named)].filter((one) => one !== undefined);
  return accept(ship === undefined || another !== undefined ? { result: "sunk" } : { result: "sunk", ship });
}

/**
 * Some servers send several status lines. A success among them wins, unless another says that the shot never
 * landed.
 */
function refusalAmong(statuses: readonly number[]): number | undefined {
  const refusals = statuses.filter((status) => status >= 400);
  if (!statuses.some((status) => status >= 200 && status < 400)) return refusals[0];
  return refusals.find((status) => status === 400 || status === 404 || status === 410);
}

/** All of the reply, for its fields; and the reason phrase and the body as a person would read them. */
function wordsOf({ startLine, headers, body }: LooseMessage): { all: string; sentence: string } {
  const plain = (...parts: string[]): string => percentDecode(parts.join("\n").replaceAll(STATUS_LINE, "\n"));
  const sentence = plain(startLine, body)
    .replaceAll(EMPTY_CELL, " ? ")
    .replaceAll(/(<[^<>]*>|\s)+/g, " ");
  const all = plain(startLine, ...headers.map(([name, value]) => `${name}: ${value}`), body);
  return { all, sentence: sentence.length <= SENTENCE_LENGTH ? sentence : "" };
}
