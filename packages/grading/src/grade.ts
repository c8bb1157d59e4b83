// From what was found to points.
import { GAME_CASES, KINDS, type Kind, type Verdict } from "@battleship/check";
import type { Examination, Finding, Settings } from "./examination.ts";
import { machineFaultIn } from "./machine.ts";
import { ASSIGNMENTS, CHANCY_CASE, type Rubric } from "./rubric.ts";

export interface Mark extends Omit<Verdict, "status"> {
  /** `unjudged` is a case that a fault of ours or of the machine has kept from being judged. */
  readonly status: Verdict["status"] | "unjudged";
  readonly points: number;
  readonly max: number;
}

export type Tier = "none" | "plays a game" | "relays chat eventually" | "relays chat at once";

export interface Grade {
  readonly submission: string;
  readonly score: number;
  readonly max: number;
  /** For CSE 132. Null if a case that decides it is unjudged. */
  readonly tier?: Tier | null;
  /** Why a person should look. These hold no port, path or time that could differ between two gradings. */
  readonly review: readonly string[];
  readonly cases: readonly Mark[];
  readonly remarks: readonly string[];
}

/** For each obstacle that is the submission's own, what an instructor may want to look into. */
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

export function gradeOf({ submission, findings, doubts }: Examination, { assignment, rubric }: Settings): Grade {
  const parts = ASSIGNMENTS[assignment].map((kind) => {
    const finding = findings.get(kind) ?? {};
    const { marks, excuse } = marksOf(kind, finding, rubric);
    const remarks = finding.report?.remarks ?? (finding.obstacle ? [finding.obstacle.message] : []);
    return { marks, remarks, review: reviewOf(kind, finding, marks, excuse) };
  });
  const cases = parts.flatMap(({ marks }) => marks);
  return {
    submission: submission.name,
    score: sum(cases.map(({ points }) => points)),
    max: sum(cases.map(({ max }) => max)),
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

function marksOf(
  kind: Kind,
  { report, excuse: given }: Finding,
  rubric: Rubric,
): { marks: Mark[]; excuse: string | undefined } {
  const failures = report?.cases.filter(({ status }) => status === "fail") ?? [];
  const faultBehind = ({ output, timedOut }: Verdict): string | undefined =>
    machineFaultIn(output ?? "") ?? (timedOut ? given : undefined);
  const excuse = given ?? failures.map(faultBehind).find(Boolean);
  const marks = Object.entries(KINDS[kind].cases).map(([name, { requirement, isConvention }]): Mark => {
    const max = rubric.get(name) ?? 0;
    if (name === CHANCY_CASE && max === 0)
      return {
        name,
        requirement,
        status: "not-run",
        problem: "it is run only if the rubric gives it points",
        points: 0,
        max,
      };
    const verdict = report?.cases.find((one) => one.name === name) ?? { name, requirement, status: "not-run" };
    const { status } = verdict;
    if (excuse && (status === "not-run" || (status === "fail" && faultBehind(verdict))))
      return { ...verdict, status: "unjudged", points: max, max };
    // A convention's note is its way of failing.
    return { ...verdict, points: status === "pass" || (status === "note" && !isConvention) ? max : 0, max };
  });
  return { marks, excuse };
}

function reviewOf(kind: Kind, { obstacle }: Finding, marks: readonly Mark[], excuse: string | undefined): string[] {
  const side = kind.endsWith("server") ? "server" : "client";
  const names = (fits: (mark: Mark) => unknown): string =>
    marks
      .filter((mark) => mark.max > 0 && fits(mark))
      .map(({ name }) => name)
      .join(", ");
  const unjudged = sum(marks.map(({ status, max }) => (status === "unjudged" ? max : 0)));
  const late = names(({ status, timedOut }) => status === "fail" && timedOut);
  const unsure = names(({ unsure }) => unsure);
  const lines = [
    excuse && `${excuse}, so the ${side} has ${unjudged} unjudged ${unjudged === 1 ? "point" : "points"}`,
    !excuse && obstacle && (OBSTACLES[obstacle.code]?.replace("#", side) ?? obstacle.message.split("\n")[0]),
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
