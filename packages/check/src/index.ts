export { check, KINDS } from "./check.ts";
export { type Case, DIALS_ELSEWHERE, type Verdict } from "./findings.ts";
export type { CheckOptions } from "./options.ts";
export type { Kind } from "./own-folder.ts";
export { evidenceLines, LABELS, type Report, reportAsJUnit, reportAsLines } from "./report.ts";
export { GAME_CASES } from "./tcp/server-cases.ts";
