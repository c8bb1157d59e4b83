import type { Obstacle, Verdict } from "./findings.ts";

export interface Report {
  readonly kind: string;
  readonly outcome: "conforms" | "breaks" | "unchecked";
  readonly cases: readonly Verdict[];
  readonly remarks: readonly string[];
  readonly obstacle?: Obstacle | undefined;
}

export const LABELS = { pass: "pass", fail: "FAIL", note: "note", "not-run": "----" };
const CONCLUSIONS = {
  conforms: "The program conforms.",
  breaks: "The program breaks the protocol.",
  unchecked: "The program could not be checked in full.",
};

export function evidenceLines({ status, problem, sent, expected, came, output, cause }: Verdict): string[] {
  const parts = Object.entries({
    [status === "not-run" ? "not run" : "problem"]: problem,
    sent,
    expected,
    came,
    "it printed": output,
    "usual cause": cause,
  });
  return parts.flatMap(
    ([label, text]) =>
      text
        ?.trimEnd()
        .split("\n")
        .map((line, index) => `${(index === 0 ? label : "").padEnd(12)} ${line}`) ?? [],
  );
}

function countOf({ cases }: Report, status: Verdict["status"]): number {
  return cases.filter((verdict) => verdict.status === status).length;
}

/** Lines that may hold the program's own bytes, so the caller makes them safe for a terminal. */
export function reportAsLines(report: Report): string[] {
  const width = Math.max(...report.cases.map(({ name }) => name.length));
  const cases = report.cases.flatMap((verdict) => [
    `${LABELS[verdict.status]}  ${verdict.name.padEnd(width)}  ${verdict.requirement}`,
    ...evidenceLines(verdict).map((line) => `      ${line}`),
  ]);
  const counts = `${countOf(report, "pass")} passed, ${countOf(report, "fail")} failed, ${countOf(report, "note")} with a note, ${countOf(report, "not-run")} not run.`;
  return [
    ...cases,
    "",
    ...report.remarks.flatMap((remark) => remark.split("\n")),
    `${CONCLUSIONS[report.outcome]} ${counts}`,
  ];
}

/** Characters that XML cannot hold, even when escaped, become U+FFFD. */
function escapeXml(text: string): string {
  return text
    .replaceAll(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replaceAll(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export function reportAsJUnit(report: Report): string {
  const cases = report.cases.map((verdict) => {
    const message = escapeXml(verdict.problem ?? "not run");
    const detail = escapeXml([verdict.requirement, ...evidenceLines(verdict)].join("\n"));
    const inside = {
      pass: "",
      fail: `<failure message="${message}">${detail}</failure>`,
      note: `<system-out>${detail}</system-out>`,
      "not-run": `<skipped message="${message}"/>`,
    }[verdict.status];
    return `  <testcase classname="${report.kind}" name="${verdict.name}">${inside}</testcase>\n`;
  });
  // A CI system shows a suite with only skipped cases as a success, so an unchecked program gets one failing case.
  const isUnchecked = report.outcome === "unchecked";
  const cause = escapeXml(report.obstacle?.message ?? CONCLUSIONS.unchecked);
  if (isUnchecked)
    cases.push(
      `  <testcase classname="${report.kind}" name="checked"><failure message="${cause.split("\n")[0]}">${cause}</failure></testcase>\n`,
    );
  const counts = `tests="${cases.length}" failures="${countOf(report, "fail") + Number(isUnchecked)}" skipped="${countOf(report, "not-run")}"`;
  const remarks = `  <system-out>${escapeXml(report.remarks.join("\n"))}</system-out>\n`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuite name="${report.kind}" ${counts}>\n${cases.join("")}${remarks}</testsuite>\n`;
}
