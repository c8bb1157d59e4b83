import { messageOf } from "@battleship/core";
import { type Case, Findings } from "./findings.ts";
import { checkHttpClient, HTTP_CLIENT_CASES } from "./http/check-client.ts";
import { checkHttpServer } from "./http/check-server.ts";
import { HTTP_SERVER_CASES } from "./http/server-cases.ts";
import type { CheckOptions } from "./options.ts";
import type { Report } from "./report.ts";
import { checkTcpClient, TCP_CLIENT_CASES } from "./tcp/check-client.ts";
import { checkTcpServer } from "./tcp/check-server.ts";
import { TCP_SERVER_CASES } from "./tcp/server-cases.ts";

export type { CheckOptions } from "./options.ts";
export { reportAsJUnit, reportAsLines } from "./report.ts";

type Found = Pick<Findings<string>, "verdicts" | "remarks" | "unfinished">;

export const KINDS = {
  "http-server": { cases: HTTP_SERVER_CASES, run: checkHttpServer },
  "tcp-server": { cases: TCP_SERVER_CASES, run: checkTcpServer },
  "http-client": { cases: HTTP_CLIENT_CASES, run: checkHttpClient },
  "tcp-client": { cases: TCP_CLIENT_CASES, run: checkTcpClient },
} satisfies Record<string, { cases: Record<string, Case>; run(options: CheckOptions): Promise<Found> }>;

export type Kind = keyof typeof KINDS;

/** Always gives a report, since a grader needs one for a program that never started too. */
export async function check(kind: Kind, options: CheckOptions): Promise<Report> {
  const found: Found = await KINDS[kind].run(options).catch((error) => {
    const nothing = new Findings<string>(KINDS[kind].cases, options.only);
    nothing.unfinished = messageOf(error);
    return nothing;
  });
  const { unfinished, remarks } = found;
  const cases = found.verdicts();
  // A case that is left out for a stated reason does not stand in the way. One that was never reached does.
  const isUnreached = cases.some(({ status, problem }) => status === "not-run" && !problem);
  const isUnchecked = isUnreached || cases.every(({ status }) => status === "not-run");
  const outcome = cases.some(({ status }) => status === "fail") ? "breaks" : isUnchecked ? "unchecked" : "conforms";
  return { kind, outcome, cases, remarks: unfinished ? [...remarks, unfinished] : remarks };
}
