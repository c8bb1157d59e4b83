/** An HTTP message as hand-written programs really send it. Bytes are Latin-1 text here, one character each. */
export interface LooseMessage {
  readonly startLine: string;
  /** Names are in lower case. */
  readonly headers: readonly (readonly [name: string, value: string])[];
  /** All that follows the headers, whatever length they declare. */
  readonly body: string;
  readonly hasBlankLine: boolean;
  /** Whether the body has reached the end that the headers declare. */
  readonly framing: "whole" | "short" | "undeclared";
}

/** HTTP allows these marks in a header's name, and some Python servers send names such as `b'Content-type'`. */
const HEADER = /^([\w-][\w!#$%&'*+.^`|~-]*)[ \t]*:(.*)$/s;

/** Lines may end in LF alone, and the body starts at the first line that is no header, blank line or not. */
export function splitMessage(text: string): LooseMessage {
  const lines = text.trimStart().split("\n");
  const headers: [string, string][] = [];
  let at = 1;
  for (let header = HEADER.exec(lines[at] ?? ""); header; header = HEADER.exec(lines[++at] ?? "")) {
    headers.push([(header[1] ?? "").toLowerCase(), (header[2] ?? "").trim()]);
  }
  const hasBlankLine = at < lines.length - 1 && lines[at]?.trim() === "";
  const body = lines.slice(hasBlankLine ? at + 1 : at).join("\n");
  const head = { startLine: (lines[0] ?? "").trim(), headers, hasBlankLine };

  if (/chunked/i.test(headerOf(head, "transfer-encoding") ?? "")) return { ...head, ...joinChunks(body) };
  const length = headerOf(head, "content-length") ?? "";
  if (!/^\d+$/.test(length)) return { ...head, body, framing: "undeclared" };
  return { ...head, body, framing: body.length >= Number(length) ? "whole" : "short" };
}

export function headerOf({ headers }: Pick<LooseMessage, "headers">, name: string): string | undefined {
  return headers.find(([key]) => key === name)?.[1];
}

/** Whether the head is complete, and the body has reached the length that the head declares. */
export function isWhole({ framing, hasBlankLine }: LooseMessage): boolean {
  return framing === "whole" && hasBlankLine;
}

/** The words after the status in a reply's first line. */
export function reasonPhraseOf({ startLine }: LooseMessage): string {
  return startLine.replace(/^\S+ +\d+ */, "");
}

function joinChunks(text: string): Pick<LooseMessage, "body" | "framing"> {
  const sizeLine = /(?:\r?\n)?([\da-f]+)(?:;[^\n]*)?\r?\n/iy;
  let body = "";
  let at = 0;
  for (let line = sizeLine.exec(text); line; line = sizeLine.exec(text)) {
    const size = Number.parseInt(line[1] ?? "", 16);
    if (size === 0) return { body, framing: "whole" };
    body += text.slice(sizeLine.lastIndex, sizeLine.lastIndex + size);
    at = Math.min(text.length, sizeLine.lastIndex + size);
    sizeLine.lastIndex = at;
  }
  // Some programs declare chunks and then send plain text.
  return { body: at === 0 ? text : body, framing: "short" };
}
