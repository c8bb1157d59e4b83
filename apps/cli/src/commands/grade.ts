import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { messageOf } from "@battleship/core";
import {
  type Assignment,
  defaultRubric,
  type Grade,
  gradeAsLines,
  gradeAsResults,
  gradeClass,
  listSubmissions,
  makeSheet,
  readRubric,
  submissionAt,
} from "@battleship/grading";
import { checkDescription, type Description } from "@battleship/programs";
import { interrupted, orRefuse, Refused } from "../exit.ts";
import { showProgress } from "../progress.ts";
import { sayColumns } from "../terminal/columns.ts";
import { harmless, say, sayLines, warn } from "../terminal/text.ts";

interface GradeFlags extends Pick<Description, "build" | "server" | "client" | "tcpServer"> {
  readonly kind: Assignment;
  readonly csv?: string | true;
  readonly reports?: string;
  readonly gradescope?: string | true;
  readonly json?: boolean;
  readonly rubric?: string;
  readonly jobs?: number;
  readonly password: string;
  readonly timeout: number;
  readonly wait: number;
}

/** The files to write. An output whose path is undefined is printed or left out. */
interface Paths {
  readonly csv: string | undefined;
  readonly reports: string | undefined;
  readonly results: string | undefined;
}

/** A check spends about half of its time waiting. */
const JOBS_A_CORE = 2;

export async function runGrade(folder: string, flags: GradeFlags): Promise<void> {
  const { kind: assignment, build, server, client, tcpServer, password } = flags;
  if (assignment === "cse132" ? (server ?? client) : tcpServer)
    throw new Refused("--server and --client are for --kind 10x10, and --tcp-server is for --kind cse132");
  const commands = orRefuse(checkDescription({ build, server, client, tcpServer }, ""));
  const rubric =
    flags.rubric === undefined ? defaultRubric(assignment) : orRefuse(readRubric(flags.rubric, assignment));
  const paths = pathsOf(flags);
  const { submissions, strays } = paths.results
    ? { submissions: [orRefuse(submissionAt(folder))], strays: [] }
    : orRefuse(listSubmissions(folder, paths.reports));
  prepareOutputs(paths);

  const progress = showProgress(submissions.length, "submissions graded");
  const grading = gradeClass(submissions, {
    assignment,
    rubric,
    commands,
    password,
    timeoutMs: flags.timeout * 1000,
    waitMs: flags.wait * 1000,
    jobs: flags.jobs ?? JOBS_A_CORE * availableParallelism(),
    onGraded: () => progress.advance(1),
  });
  const grades = await Promise.race([grading, interrupted()]).finally(() => progress.close());
  if (!grades) throw new Error("stopped before the class was graded, so no sheet was written");

  const sheet = makeSheet(assignment, grades);
  if (paths.csv) writeFileSync(paths.csv, sheet);
  if (flags.json) for (const grade of grades) say(JSON.stringify(grade));
  else if (paths.csv || paths.results) sayScores(grades, assignment === "cse132");
  else sayLines(sheet.trimEnd());
  for (const grade of grades) writeGrade(grade, paths);
  if (strays.length > 0) warn(`not graded, since each submission must be a folder: ${strays.join(", ")}`);
  const flagged = grades.filter(({ review }) => review.length > 0).length;
  warn(`${grades.length} graded, ${flagged} to review. Wrote ${Object.values(paths).filter(Boolean).join(" and ")}.`);
}

function pathsOf({ csv, reports, gradescope }: GradeFlags): Paths {
  const sheet = csv === true || csv === "-" ? undefined : csv;
  const results = gradescope === true ? "results.json" : gradescope;
  return {
    csv: sheet,
    results,
    reports: reports ?? (results ? undefined : join(dirname(sheet ?? "."), "grade-reports")),
  };
}

/** Checks every path now, so that a mistake shows before the whole class has been run. */
function prepareOutputs({ csv, reports, results }: Paths): void {
  try {
    const files = [csv ?? [], results ?? []].flat();
    for (const file of files)
      if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${file} is a folder`);
    const folders = [...files.map(dirname), ...(reports ? [reports] : [])];
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    for (const path of [...folders, ...files.filter(existsSync)]) accessSync(path, constants.W_OK);
  } catch (error) {
    throw new Refused(`cannot write the grades: ${messageOf(error)}`);
  }
}

function writeGrade(grade: Grade, { reports, results }: Paths): void {
  if (results) writeFileSync(results, `${JSON.stringify(gradeAsResults(grade), null, 2)}\n`);
  if (reports)
    writeFileSync(join(reports, `${grade.submission}.txt`), `${gradeAsLines(grade).map(harmless).join("\n")}\n`);
}

function sayScores(grades: readonly Grade[], hasTier: boolean): void {
  sayColumns(
    ["submission", "score", ...(hasTier ? ["tier"] : []), "review"],
    grades.map(({ submission, score, max, tier, review }) => [
      submission,
      `${score}/${max}`,
      ...(hasTier ? [tier ?? ""] : []),
      review.join("; "),
    ]),
  );
}
