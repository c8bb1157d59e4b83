import { writeFileSync } from "node:fs";
import { check, KINDS, type Kind, reportAsJUnit, reportAsLines } from "@battleship/check";
import type { Endpoint } from "@battleship/sockets";
import { EXIT, interrupted } from "../exit.ts";
import { say, warn } from "../terminal/text.ts";

interface CheckFlags {
  readonly board?: string;
  readonly run?: string;
  readonly password: string;
  readonly timeout: number;
  readonly wait: number;
  readonly only?: string[];
  readonly list?: boolean;
  readonly json?: boolean;
  readonly junit?: string;
}

const EXIT_FOR = { conforms: EXIT.done, breaks: EXIT.refused, unchecked: EXIT.failed };

export async function runCheck(kind: Kind, address: Endpoint | undefined, flags: CheckFlags): Promise<void> {
  const cases = Object.entries(KINDS[kind].cases);
  if (flags.list) {
    if (flags.json) return say(JSON.stringify(cases.map(([name, about]) => ({ name, ...about }))));
    for (const [name, { requirement, isConvention }] of cases)
      say(`${name.padEnd(20)} ${requirement}${isConvention ? " (a note at most)" : ""}`);
    return;
  }
  const unknown = flags.only?.find((name) => !Object.hasOwn(KINDS[kind].cases, name));
  if (unknown) throw new Error(`${kind} has no case ${unknown}; --list shows the cases`);

  const onListening = (port: number): void =>
    warn(`listening on port ${port}; start your client within ${flags.wait} s`);
  const checking = check(kind, {
    ...flags,
    address,
    timeoutMs: flags.timeout * 1000,
    waitMs: flags.wait * 1000,
    onListening,
  });
  const report = await Promise.race([checking, interrupted()]);
  if (!report) throw new Error("stopped before the check was done");
  for (const line of flags.json ? [JSON.stringify(report)] : reportAsLines(report)) say(line);
  if (flags.junit) writeFileSync(flags.junit, reportAsJUnit(report));
  process.exitCode = EXIT_FOR[report.outcome];
}
