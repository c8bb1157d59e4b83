import { type Board, type Cell, CLASSIC_SHIPS, type Outcome } from "@battleship/core";
import { readReply, resultAnswer, serializeAnswer, splitMessage, type Wording } from "@battleship/http/wire";
import { fillCell, X, Y } from "./request-form.ts";

/**
 * The raw reply that a client gets for each result. Where a reply repeats the cell, it has the placeholders X and
 * Y.
 */
export interface Replies {
  readonly miss: string;
  readonly hit: string;
  /** One for each ship. Without one, a sink is told as a hit. */
  readonly sinks: readonly (string | undefined)[];
  /** For the hit that ends the game, if that has a reply of its own. */
  readonly last?: string | undefined;
}

/** One reply of a server, beside what the shot really did. */
export interface Sample {
  /** As it was sent: the column is x. */
  readonly cell: Cell;
  readonly truth: Outcome;
  /** The board before the shot. */
  readonly before: Pick<Board, "hitsLeft">;
  readonly text: string;
}

const ANY_DATE = "Date: Thu, 01 Jan 1970 00:00:00 GMT";

export function replyFor({ miss, hit, sinks, last }: Replies, cell: Cell, outcome: Outcome, isLast = false): string {
  const sink = outcome.ship === undefined ? undefined : sinks[outcome.ship];
  return fillCell(outcome.result === "miss" ? miss : (isLast && last) || sink || hit, cell);
}

export function repliesIn(wording: Wording): Replies {
  const reply = (outcome: Outcome): string => {
    const fill = (text: string): string => text.replaceAll("{x}", "\u0001").replaceAll("{y}", "\u0002");
    const open = { ...wording, miss: fill(wording.miss), hit: fill(wording.hit), sink: fill(wording.sink) };
    // While Content-Length is counted, each placeholder must be one byte long, as its digit will be.
    return serializeAnswer(resultAnswer({ row: 0, col: 0, ...outcome }, open))
      .replaceAll("\u0001", X)
      .replaceAll("\u0002", Y);
  };
  const sinks = CLASSIC_SHIPS.map((_, ship) => reply({ result: "sunk", ship }));
  return { miss: reply({ result: "miss" }), hit: reply({ result: "hit" }), sinks };
}

/** Replaces what changes from shot to shot, which is the date and the cell, so that replies can be compared. */
export function generalize(text: string, { row, col }: Cell): string {
  return text
    .replaceAll(/^Date: [^\r\n]*/gim, ANY_DATE)
    .replaceAll(/(?<![a-z])([xy])(["']?\s?[=:]\s?["']?)(\d)(?!\d)/gi, (whole, name: string, sign, digit) => {
      const places = [digit === `${col}` && X, digit === `${row}` && Y].filter(Boolean);
      const place = name.toLowerCase() === "x" ? places[0] : places.at(-1);
      return place ? name + sign + place : whole;
    });
}

/** Reads a reply as the gateway would, with nothing learned about its server. */
export function readUsually({ text, before, cell }: Omit<Sample, "truth">): Outcome | undefined {
  const reply = readReply(text, { cell, hitsLeft: before.hitsLeft });
  return reply.kind === "result" ? reply.outcome : undefined;
}

/** Whether a reply says the same as this earlier reply to a miss. */
export function isAlike(reply: Omit<Sample, "truth">, miss: Omit<Sample, "truth">): boolean {
  if (generalize(reply.text, reply.cell) === generalize(miss.text, miss.cell)) return true;
  return readUsually(miss)?.result === "miss" && readUsually(reply)?.result === "miss";
}

export function statusOf(text: string): number | undefined {
  const digits = /^\s*HTTP\/\S+\s+(\d{3})/i.exec(text)?.[1];
  return digits ? Number(digits) : undefined;
}

/** Whether it could be the reply to a shot that landed. Some servers give a sink a status of their own invention. */
export function isAnswer(text: string, truth: Outcome): boolean {
  const status = statusOf(text) ?? 200;
  if (text.trim() === "" || [404, 410].includes(status) || status >= 500) return false;
  return status < 400 || truth.result === "sunk";
}

/** A reply in a few words, without the headers that every reply has. */
export function describeReply(text: string): string {
  if (text.trim() === "") return "nothing";
  const { startLine, headers, body } = splitMessage(text);
  const own = headers.filter(
    ([name]) =>
      !/^(server|date|content-.*|connection|cache-control|x-content-.*|access-.*|user-agent|keep-alive)$/.test(name),
  );
  const status = startLine.replace(/^HTTP\/\S+\s+/i, "");
  const lines = body.trim().split("\n");
  const line = (lines.find((one) => /hit|miss|s[iua]nk/i.test(one)) ?? lines[0] ?? "").trim();
  const parts = [status, ...own.map((header) => header.join(": ")), status.endsWith(line) ? "" : line];
  const words = parts.filter((part) => part && part !== "200 OK").join(", ") || status;
  return `"${words.slice(0, 100).replaceAll(X, "{x}").replaceAll(Y, "{y}")}"`;
}
