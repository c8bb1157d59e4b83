import { fileURLToPath } from "node:url";
import { check, KINDS } from "../src/index.ts";

/** The command that runs one of the programs in this folder. */
export const commandFor = (name) => `"${process.execPath}" "${fileURLToPath(new URL(name, import.meta.url))}"`;

export async function checked(kind, port, options = {}) {
  const address = { host: "127.0.0.1", port };
  const report = await check(kind, { address, password: "xyzzy", timeoutMs: 1500, waitMs: 10_000, ...options });
  const named = (status) => report.cases.filter((verdict) => verdict.status === status).map(({ name }) => name);
  const verdict = (name) => report.cases.find((one) => one.name === name);
  return { ...report, failed: named("fail"), noted: named("note"), notRun: named("not-run"), verdict };
}

/** The cases of a kind that no row of a table of faults is about. */
export const untested = (kind, faults) =>
  Object.keys(KINDS[kind].cases).filter((name) => !faults.some(([target]) => target === name));

/** What a fault in one case should give: a failure, or for a convention a note and a pass. */
export function faultIn(kind, name) {
  return KINDS[kind].cases[name].isConvention
    ? { outcome: "conforms", failed: [], noted: [name] }
    : { outcome: "breaks", failed: [name] };
}
