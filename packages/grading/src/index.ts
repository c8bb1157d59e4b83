export type { Grade } from "./grade.ts";
export { gradeClass } from "./grade-class.ts";
export { gradeAsLines, gradeAsResults, makeSheet } from "./outputs.ts";
export { type Assignment, defaultRubric, readRubric } from "./rubric.ts";
export { listSubmissions, type Submission, submissionAt } from "./submissions.ts";
