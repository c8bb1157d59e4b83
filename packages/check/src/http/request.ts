// The cases about the request that a client sends.
import { type Cell, isSameCell } from "@battleship/core";
import { formOf, parseShot, splitMessage } from "@battleship/http/wire";
import type { Evidence } from "../findings.ts";
import type { ClientFindings } from "./client-cases.ts";
import { framingFault } from "./framing.ts";
import { transcribe } from "./transcript.ts";

/** `given` is the cell that the client was asked to fire at, if it was we who asked. */
export function judgeRequest(findings: ClientFindings, text: string, given?: Cell): void {
  const form = formOf(given ?? { col: 5, row: 7 });
  const expected = `POST /?${form} HTTP/1.1, or POST / with the body ${form}`;
  const against = (problem: string, cause?: string): Evidence => ({ problem, expected, came: transcribe(text), cause });
  if (text === "") {
    findings.judge("request-http", against("it connected and sent nothing", "a missing flush"));
    return;
  }

  const message = splitMessage(text);
  const [method, target] = message.startLine.split(/ +/);
  const url = target === undefined ? null : URL.parse(target, "http://client");
  const fault = framingFault(text, "request");
  findings.judge("request-http", fault !== undefined && against(fault));
  findings.judge("method", method !== "POST" && against(`the method is ${JSON.stringify(method)}`));
  findings.judge("path", url?.pathname !== "/" && against("the path is not /"));

  const isForm = !/^\s*({|--)/.test(message.body);
  const shot = parseShot(url?.search.slice(1) ?? "", isForm ? message.body : "");
  if (!shot.ok)
    findings.judge(
      "coordinates",
      against(shot.message, isForm ? undefined : "the body is JSON or multipart, not a form"),
    );
  else if (given && !isSameCell(shot.value, given))
    findings.judge("coordinates", against(`it was run with ${form}`, "x and y are swapped, or counted from 1"));
  else findings.judge("coordinates");
}
