// Turns the checker's verdicts into points, a tier, and reasons for a person to look.
import { GAME_CASES, KINDS, type Kind, type Verdict } from "@battleship/check";
import { counted } from "@battleship/core";
import type { Examination, ProgramResult, Settings } from "./examination.ts";
import { machineFaultIn } from "./machine-faults.ts";
import { ASSIGNMENTS, RACE_CASE, type Rubric } from "./rubric.ts";

export interface Mark extends Omit<Verdict, "status"> {
  /** A case is `unjudged` if the checker could not tell, or if a fault of the machine seems to have disturbed it. */
  readonly status: Verdict["status"] | "unjudged";
  readonly points: number;
  readonly max: number;
}

export type Tier = "none" | "plays a game" | "relays chat eventually" | "relays chat at once";

export interface Grade {
  readonly submission: string;
  readonly score: number;
  readonly max: number;
  /** The points of the unjudged cases. They are not in `score`, which a review may raise by up to this much. */
  readonly unjudged: number;
  /** For CSE 132. Null if a case that decides it is unjudged. */
  readonly tier?: Tier | null;
  /** Why a person should look. These hold no port, path or time that could differ between two gradings. */
  readonly review: readonly string[];
  readonly cases: readonly Mark[];
  readonly remarks: readonly string[];
}

/** What the sheet says when the submission itself could not be checked. `#` stands for "server" or "client". */
const OBSTACLES: Readonly<Record<string, string>> = {
  "bad-description": "its battleship.json cannot be used",
  build: "the build fails",
  "slow-build": "the build does not end",
  broken: "the # does not start",
  ended: "the # does not start",
  hung: "the # hangs at its start",
  unreachable: "the # takes no connection",
  slow: "the # hangs at its start",
  misfire: "the # fires no shot at the port that it is given",
  "no-shot": "the # takes no shot in any known form",
};

export function gradeOf({ submission, results, doubts }: Examination, { assignment, rubric }: Settings): Grade {
  const parts = ASSIGNMENTS[assignment].map((kind) => {
    const result = results.get(kind) ?? {};
    const marks = marksOf(kind, result, rubric);
    const remarks = result.report?.remarks ?? (result.obstacle ? [result.obstacle.message] : []);
    return { marks, remarks, review: reviewOf(kind, result, marks) };
  });
  const cases = parts.flatMap(({ marks }) => marks);
  return {
    submission: submission.name,
    score: sum(cases.map(({ points }) => points)),
    max: sum(cases.map(({ max }) => max)),
    unjudged: unjudgedPoints(cases),
    ...(assignment === "cse132" && { tier: tierOf(cases) }),
    review: [...new Set([...parts.flatMap(({ review }) => review), ...doubts])],
    cases,
    remarks: [...new Set(parts.flatMap(({ remarks }) => remarks))],
  };
}

/** Without the rounding, 0.1 and 0.2 would not make 0.3. */
function sum(numbers: readonly number[]): number {
  return Number(numbers.reduce((total, number) => total + number, 0).toFixed(6));
}

function unjudgedPoints(marks: readonly Mark[]): number {
  return sum(marks.filter(({ status }) => status === "unjudged").map(({ max }) => max));
}

/** The fault of the machine that may have made this case fail. */
function machineFaultBehind({ status, output = "", timedOut }: Verdict, result: ProgramResult): string | undefined {
  if (status !== "fail") return undefined;
  return machineFaultIn(output) ?? (timedOut ? result.machineFault : undefined);
}

/** The fault of the machine that disturbed any part of a program's check. */
function anyMachineFault(result: ProgramResult): string | undefined {
  return (
    result.machineFault ?? result.report?.cases.map((verdict) => machineFaultBehind(verdict, result)).find(Boolean)
  );
}

/**
 * Points are given only for what the checker saw the program do. An unjudged case earns none, since a program can print
 * or provoke the signs of a faulty machine, and would otherwise earn points by doing so.
 */
function marksOf(kind: Kind, result: ProgramResult, rubric: Rubric): Mark[] {
  const wasDisturbed = anyMachineFault(result) !== undefined;
  return Object.entries(KINDS[kind].cases).map(([name, { requirement, isConvention }]): Mark => {
    const max = rubric.get(name) ?? 0;
    const notRun: Verdict = { name, requirement, status: "not-run" };
    if (name === RACE_CASE && max === 0)
      return { ...notRun, problem: "it is run only if the rubric gives it points", points: 0, max };
    const verdict = result.report?.cases.find((one) => one.name === name) ?? notRun;
    const { status } = verdict;
    if (verdict.unsure || machineFaultBehind(verdict, result) || (wasDisturbed && status === "not-run"))
      return { ...verdict, status: "unjudged", points: 0, max };
    // A program that departs from a convention gets a note in place of a failure, so that note earns nothing.
    return { ...verdict, points: status === "pass" || (status === "note" && !isConvention) ? max : 0, max };
  });
}

function reviewOf(kind: Kind, result: ProgramResult, marks: readonly Mark[]): string[] {
  const side = kind.endsWith("server") ? "server" : "client";
  const names = (fits: (mark: Mark) => unknown): string =>
    marks
      .filter((mark) => mark.max > 0 && fits(mark))
      .map(({ name }) => name)
      .join(", ");
  const { obstacle } = result;
  const fault = anyMachineFault(result);
  const late = names(({ status, timedOut }) => status === "fail" && timedOut);
  const unsure = names(({ unsure }) => unsure);
  const lines = [
    fault && `${fault}, so the ${side} has ${counted(unjudgedPoints(marks), "unjudged point")}`,
    !fault && obstacle && (OBSTACLES[obstacle.code]?.replace("#", side) ?? obstacle.message.split("\n")[0]),
    late && `time ran out on ${late}`,
    unsure && `the checker could not judge ${unsure}`,
  ];
  return lines.flatMap((line) => line || []);
}

/** Each tier needs the one before it. */
function tierOf(cases: readonly Mark[]): Tier | null {
  const steps: [Tier, readonly string[]][] = [
    ["plays a game", GAME_CASES],
    ["relays chat eventually", ["chat"]],
    ["relays chat at once", ["chat-at-once"]],
  ];
  let tier: Tier = "none";
  for (const [next, names] of steps) {
    const statuses = cases.filter(({ name }) => names.includes(name)).map(({ status }) => status);
    if (statuses.includes("fail") || statuses.includes("not-run")) break;
    if (statuses.includes("unjudged")) return null;
    tier = next;
  }
  return tier;
}
