import { messageOf } from "@battleship/core";
import { Absent, type Case, Findings } from "./findings.ts";
import { checkHttpClient } from "./http/check-client.ts";
import { checkHttpServer } from "./http/check-server.ts";
import { HTTP_CLIENT_CASES } from "./http/client-cases.ts";
import { HTTP_SERVER_CASES } from "./http/server-cases.ts";
import type { CheckOptions } from "./options.ts";
import { type Kind, openOwnFolder } from "./own-folder.ts";
import type { Report } from "./report.ts";
import { checkTcpClient, TCP_CLIENT_CASES } from "./tcp/check-client.ts";
import { checkTcpServer } from "./tcp/check-server.ts";
import { TCP_SERVER_CASES } from "./tcp/server-cases.ts";

export { type Case, DIALS_ELSEWHERE, type Verdict } from "./findings.ts";
export type { CheckOptions } from "./options.ts";
export { COMMAND_OF, type Kind } from "./own-folder.ts";
export { evidenceLines, LABELS, type Report, reportAsJUnit, reportAsLines } from "./report.ts";
export { GAME_CASES } from "./tcp/server-cases.ts";

interface Checker {
  readonly cases: Readonly<Record<string, Case>>;
  run(findings: Findings<string>, options: CheckOptions): Promise<void>;
}

export const KINDS: Readonly<Record<Kind, Checker>> = {
  "http-server": { cases: HTTP_SERVER_CASES, run: checkHttpServer },
  "tcp-server": { cases: TCP_SERVER_CASES, run: checkTcpServer },
  "http-client": { cases: HTTP_CLIENT_CASES, run: checkHttpClient },
  "tcp-client": { cases: TCP_CLIENT_CASES, run: checkTcpClient },
};

/**
 * Always gives a report, since a grader needs one for a program that never started too. With `run`, or with neither an
 * address nor a project, the program is started from the current folder.
 */
export async function check(kind: Kind, options: CheckOptions & { readonly run?: string }): Promise<Report> {
  const findings = new Findings(KINDS[kind].cases, options.only);
  const isHere = options.run !== undefined || !(options.address ?? options.project);
  try {
    const here = isHere ? await openOwnFolder(kind, options.run, options) : undefined;
    if (here?.ok === false) throw new Absent("unready", here.message);
    const project = here?.value ?? options.project;
    await KINDS[kind].run(findings, { ...options, project }).finally(() => here?.value.close());
  } catch (error) {
    findings.obstacle = { code: error instanceof Absent ? error.code : "error", message: messageOf(error) };
  }
  const { obstacle, remarks } = findings;
  const cases = findings.verdicts();
  // A case that is left out for a stated reason does not stand in the way. One that was never reached does.
  const isUnreached = cases.some(({ status, problem }) => status === "not-run" && !problem);
  const isUnchecked = isUnreached || cases.every(({ status }) => status === "not-run");
  const outcome = cases.some(({ status }) => status === "fail") ? "breaks" : isUnchecked ? "unchecked" : "conforms";
  return { kind, outcome, cases, remarks: obstacle ? [...remarks, obstacle.message] : remarks, obstacle };
}
