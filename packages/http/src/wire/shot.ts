import { unescape as percentDecode } from "node:querystring";
import { accept, type Cell, type Refusal, type Result, refuse } from "@battleship/core";
import type { LooseMessage } from "./message.ts";

export const MAX_BODY_BYTES = 16 * 1024;

export type ShotReading = Result<Cell, "bad-shot">;
type Field = readonly [name: string, value: string];

const PLAIN_SHOT = /^x=(\d)&y=(\d)$/;
const MULTIPART_FIELD = /\bname="?([xy])"?\r?\n(?:[\w-]+:[^\n]{0,100}\n){0,3}\r?\n([^\r\n]*)/gi;
const LOOSE_FIELD = /(?<![a-z])([xy])["']?\s{0,4}[=:]\s{0,4}["']?((?:(?![xy][=:])[^\s&;,/?"'})\]\\])*)/gi;

/** The protocol's shot: x and y in the query, in a body of any content type, or in both. */
export function parseShot(query: string, body: string): ShotReading {
  // Nearly every shot is spelled just as the protocol spells it.
  const plain = body === "" || query === "" || body === query ? PLAIN_SHOT.exec(query || body) : null;
  if (plain) return accept({ row: Number(plain[2]), col: Number(plain[1]) });
  return cellOf(body ? [...new URLSearchParams(query), ...bodyFields(body.trim())] : new URLSearchParams(query));
}

/** A shot wherever a hand-written client puts it: any `x=5` or `x: 5` in the request line, a header or the body. */
export function findShot({ startLine, headers, body }: LooseMessage): ShotReading {
  const target = startLine.replace(/HTTP\/\d\.\d$/i, "").replace(/^(POST|GET|PUT)/i, "");
  const inLineOrBody = [...looseFields(target), ...(multipartFields(body) ?? looseFields(body))];
  if (inLineOrBody.length > 0) return cellOf(inLineOrBody);
  const own = headers.filter(([name]) => !["referer", "cookie", "host", "user-agent"].includes(name));
  return cellOf(own.flatMap(([name, value]) => (name.length === 1 ? [[name, value] as const] : looseFields(value))));
}

function bodyFields(body: string): Iterable<Field> {
  if (!body.startsWith("{")) return multipartFields(body) ?? new URLSearchParams(body);
  try {
    const fields = Object.entries<unknown>(JSON.parse(body));
    return fields.map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  } catch {
    return [];
  }
}

function multipartFields(body: string): Field[] | undefined {
  return body.startsWith("--") ? fieldsMatching(body, MULTIPART_FIELD) : undefined;
}

function looseFields(text: string): Field[] {
  return fieldsMatching(percentDecode(text).replaceAll("&amp;", "&"), LOOSE_FIELD);
}

function fieldsMatching(text: string, pattern: RegExp): Field[] {
  return [...text.matchAll(pattern)].map(([, name = "", value = ""]) => [name, value]);
}

/** x is the column and y is the row. From here on the two numbers travel together as a `Cell`. */
function cellOf(fields: Iterable<Field>): ShotReading {
  const found: { x?: number; y?: number } = {};
  for (const [spelling, text] of fields) {
    const name = spelling.trim().toLowerCase();
    if (name !== "x" && name !== "y") continue;
    if (!/^[+-]?\d+$/.test(text.trim())) return malformed(`${name} is not a whole number`);
    // Adding 0 turns -0 into 0.
    const value = Number(text) + 0;
    if ((found[name] ?? value) !== value) return malformed(`${name} is given twice, with different values`);
    found[name] = value;
  }
  if (found.x !== undefined && found.y !== undefined) return accept({ row: found.y, col: found.x });
  return malformed(found.x === found.y ? "x and y are missing" : `${found.x === undefined ? "x" : "y"} is missing`);
}

function malformed(cause: string): Refusal<"bad-shot"> {
  return refuse("bad-shot", `${cause}; a shot is a POST with x=5&y=7 in its query or its body`);
}
