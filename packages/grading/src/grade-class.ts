import pLimit from "p-limit";
import { Examination, type Settings } from "./examination.ts";
import { type Grade, gradeOf } from "./grade.ts";
import type { Submission } from "./submissions.ts";

export interface ClassSettings extends Settings {
  /** How many submissions are checked at once. */
  readonly jobs: number;
  onGraded?(): void;
}

/** Gives the grades in the order of the submissions. */
export async function gradeClass(submissions: readonly Submission[], settings: ClassSettings): Promise<Grade[]> {
  const examinations = submissions.map((submission) => new Examination(submission, settings));
  async function run(examination: Examination, isAlone: boolean): Promise<void> {
    await examination.run(isAlone);
    if (examination.isDone) settings.onGraded?.();
  }
  await pLimit(settings.jobs).map(examinations, (examination) => run(examination, false));
  for (const examination of examinations) if (!examination.isDone) await run(examination, true);
  return examinations.map((examination) => gradeOf(examination, settings));
}
