export { check, KINDS } from "./check.ts";
export type { Case, Verdict } from "./findings.ts";
export type { CheckOptions } from "./options.ts";
export type { Kind } from "./own-folder.ts";
export { DIALS_ELSEWHERE, PORT_TAKEN } from "./port-errors.ts";
export { evidenceLines, LABELS, type Report, reportAsJUnit, reportAsLines } from "./report.ts";
export { GAME_CASES } from "./tcp/server-cases.ts";
