import { type Case, KINDS, type Kind } from "@battleship/check";
import { accept, type Result, refuse } from "@battleship/core";
import { readJson } from "@battleship/files";

/** The programs that each assignment asks for. */
export const ASSIGNMENTS = {
  "10x10": ["http-server", "http-client"],
  cse132: ["tcp-server"],
} as const satisfies Record<string, readonly Kind[]>;
export type Assignment = keyof typeof ASSIGNMENTS;

/** The points of each case. One that is left out has none. */
export type Rubric = ReadonlyMap<string, number>;

/**
 * This case looks for a race between threads, so two gradings could differ. It runs only if the rubric gives it points.
 */
export const RACE_CASE = "whole-messages";
const MOST_POINTS = 1_000_000;

export function casesOf(assignment: Assignment): [name: string, about: Case][] {
  return ASSIGNMENTS[assignment].flatMap((kind) => Object.entries(KINDS[kind].cases));
}

/** A point for each case that the protocol itself demands. */
export function defaultRubric(assignment: Assignment): Rubric {
  const scored = casesOf(assignment).filter(([name, { isConvention }]) => !isConvention && name !== RACE_CASE);
  return new Map(scored.map(([name]) => [name, 1]));
}

export function readRubric(path: string, assignment: Assignment): Result<Rubric> {
  const read = readJson(path);
  const rubric = read.ok ? parseRubric(read.value, assignment) : read;
  return rubric.ok
    ? rubric
    : refuse("bad-rubric", `${path}: ${rubric.message}. A rubric is like { "hit": 2, "miss": 0.5 }`);
}

function parseRubric(written: unknown, assignment: Assignment): Result<Rubric> {
  if (typeof written !== "object" || written === null || Array.isArray(written))
    return refuse("bad-rubric", "it is not one object");
  const names = casesOf(assignment).map(([name]) => name);
  const rubric = new Map<string, number>();
  for (const [spelling, value] of Object.entries(written)) {
    const name = spelling.trim().toLowerCase();
    if (!names.includes(name))
      return refuse("bad-rubric", `${assignment} has no case ${JSON.stringify(spelling)}; it has ${names.join(", ")}`);
    if (rubric.has(name)) return refuse("bad-rubric", `${name} is given twice`);
    const points = typeof value === "string" && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
    if (typeof points !== "number" || !(points >= 0 && points <= MOST_POINTS))
      return refuse(
        "bad-rubric",
        `the points of ${name} must be a number from 0 to ${MOST_POINTS}, not ${typeof value === "number" ? value : JSON.stringify(value)}`,
      );
    rubric.set(name, points);
  }
  return [...rubric.values()].some(Boolean) ? accept(rubric) : refuse("bad-rubric", "it gives no case any points");
}
