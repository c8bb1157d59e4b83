import { headerOf, splitMessage } from "@battleship/http/wire";

/** Says how a message breaks HTTP's framing, if it does. */
export function framingFault(text: string, kind: "request" | "reply"): string | undefined {
  const message = splitMessage(text);
  const { startLine, hasBlankLine, body, framing } = message;
  const isRequest = kind === "request";
  if (!(isRequest ? /^[A-Z]+ (\/|http:)\S* HTTP\/1\.[01]$/ : /^HTTP\/1\.[01] \d{3}( |$)/).test(startLine)) {
    return `the first line is not like ${isRequest ? "POST / HTTP/1.1" : "HTTP/1.1 200 OK"}`;
  }
  // A second status line ends the headers too, so it is looked for first.
  if (!isRequest && /^HTTP\/1\.[01] \d{3}/m.test(body)) return "a second status line follows the first";
  if (!hasBlankLine) {
    const [line = "", ...rest] = body.split("\n");
    const isInHead = line.includes(":") && rest.slice(0, -1).some((later) => later.trim() === "");
    return isInHead ? `${JSON.stringify(line.trim().slice(0, 60))} is not a header` : "no blank line ends the headers";
  }
  const length = headerOf(message, "content-length");
  // A line break after the declared end is harmless, and many programs send one.
  const isMiscounted = length !== undefined && (framing === "short" || body.trimEnd().length > Number(length));
  if (isMiscounted) return `Content-Length is ${length}, and the body has ${body.length} bytes`;
  return isRequest && framing === "undeclared" && body.trim() ? "the body has no Content-Length" : undefined;
}
