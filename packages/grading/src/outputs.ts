// A grade as the instructor's sheet, as the student's report, and for Gradescope.
import { evidenceLines, LABELS } from "@battleship/check";
import { counted } from "@battleship/core";
import { makeCsv } from "@battleship/files";
import type { Grade, Mark } from "./grade.ts";
import { type Assignment, casesOf } from "./rubric.ts";

export function makeSheet(assignment: Assignment, grades: readonly Grade[]): string {
  const hasTier = assignment === "cse132";
  const heading = [
    "submission",
    "score",
    "max",
    "unjudged",
    ...(hasTier ? ["tier"] : []),
    "review",
    ...casesOf(assignment).map(([name]) => name),
  ];
  const rows = grades.map(({ submission, score, max, unjudged, tier, review, cases }) => [
    ...[submission, score, max, unjudged, ...(hasTier ? [tier] : []), review.join("; ")],
    ...cases.map(({ status }) => status),
  ]);
  return makeCsv([heading, ...rows]);
}

function summaryLines({ submission, score, max, unjudged, tier, review }: Grade): string[] {
  return [
    `${submission}: ${score} of ${max} points`,
    ...(unjudged > 0 ? [`The score leaves out ${counted(unjudged, "point")} that could not be judged here.`] : []),
    ...(tier ? [`Tier: ${tier}`] : []),
    ...review.map((cause) => `For the instructor to review: ${cause}.`),
  ];
}

function detailLines(mark: Mark): string[] {
  if (mark.status !== "unjudged") return evidenceLines({ ...mark, status: mark.status });
  return [
    "This could not be judged here, and earns no points unless the instructor gives them.",
    ...evidenceLines({ ...mark, status: "note" }),
  ];
}

/** Lines that may hold the program's own bytes, so the caller makes them safe for a terminal. */
export function gradeAsLines(grade: Grade): string[] {
  const pointsOf = ({ points, max }: Mark): string => (max > 0 ? `${points}/${max}` : "");
  const widthOf = (part: (mark: Mark) => string): number => Math.max(...grade.cases.map((mark) => part(mark).length));
  const [pointsWidth, nameWidth] = [widthOf(pointsOf), widthOf(({ name }) => name)];
  const cases = grade.cases.flatMap((mark) => [
    [
      mark.status === "unjudged" ? "????" : LABELS[mark.status],
      pointsOf(mark).padStart(pointsWidth),
      mark.name.padEnd(nameWidth),
      mark.requirement,
    ].join("  "),
    ...detailLines(mark).map((line) => `      ${line}`),
  ]);
  return [...summaryLines(grade), ...grade.remarks.flatMap((remark) => remark.split("\n")), "", ...cases];
}

/** Gradescope's `results.json`. Every format is set to text, or Gradescope would show a program's output as HTML. */
export function gradeAsResults(grade: Grade): object {
  const shown = grade.cases.filter(({ max, status }) => max > 0 || status !== "not-run");
  return {
    score: grade.score,
    output: [...summaryLines(grade).slice(1), ...grade.remarks].join("\n"),
    output_format: "text",
    test_output_format: "text",
    test_name_format: "text",
    extra_data: { review: grade.review, unjudged: grade.unjudged, tier: grade.tier },
    tests: shown.map((mark) => ({
      name: `${mark.name}: ${mark.requirement}`,
      score: mark.points,
      max_score: mark.max,
      status: mark.points < mark.max || mark.status === "fail" ? "failed" : "passed",
      output: detailLines(mark).join("\n"),
    })),
  };
}
