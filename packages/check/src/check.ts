import { messageOf } from "@battleship/core";
import { CannotCheck, type Case, Findings } from "./findings.ts";
import { checkHttpClient } from "./http/check-client.ts";
import { checkHttpServer } from "./http/check-server.ts";
import { HTTP_CLIENT_CASES } from "./http/client-cases.ts";
import { HTTP_SERVER_CASES } from "./http/server-cases.ts";
import type { CheckOptions } from "./options.ts";
import { type Kind, openOwnFolder } from "./own-folder.ts";
import type { Report } from "./report.ts";
import { checkTcpClient } from "./tcp/check-client.ts";
import { checkTcpServer } from "./tcp/check-server.ts";
import { TCP_CLIENT_CASES } from "./tcp/client-cases.ts";
import { TCP_SERVER_CASES } from "./tcp/server-cases.ts";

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
 * Never throws: a program that could not be started gets a report too, since a grader needs one. If `run` is given, or
 * if neither an address nor a project is, the program is started from the current folder.
 */
export async function check(kind: Kind, options: CheckOptions & { readonly run?: string }): Promise<Report> {
  const findings = new Findings(KINDS[kind].cases, options.only);
  const isHere = options.run !== undefined || !(options.address ?? options.project);
  try {
    const here = isHere ? await openOwnFolder(kind, options.run, options) : undefined;
    if (here?.ok === false) throw new CannotCheck("unready", here.message);
    const project = here?.value ?? options.project;
    await KINDS[kind].run(findings, { ...options, project }).finally(() => here?.value.close());
  } catch (error) {
    findings.obstacle = { code: error instanceof CannotCheck ? error.code : "error", message: messageOf(error) };
  }
  const { obstacle, remarks } = findings;
  const cases = findings.verdicts();
  // A case that was skipped for a stated reason does not stop a program from conforming. One that was never reached
  // does.
  const isUnreached = cases.some(({ status, problem }) => status === "not-run" && !problem);
  const isUnchecked = isUnreached || cases.every(({ status }) => status === "not-run");
  const outcome = cases.some(({ status }) => status === "fail") ? "breaks" : isUnchecked ? "unchecked" : "conforms";
  return { kind, outcome, cases, remarks: obstacle ? [...remarks, obstacle.message] : remarks, obstacle };
}
