// The rows of a roster that name nobody. A student who is left out can be added, but an entrant stays on record.

/** What a spreadsheet, a chat program or a typist puts around a table. */
const DECORATION = /^(sep=.?|```\w*|[-=_*]{3,})$/;
/** Grade books put this row between the headings and the students. */
const POINTS = /^(points possible|max(imum)? points)$/i;
const SUMMARY = /^((grand |class )?(totals?|average|mean|median)|sum|count):?$/i;
/** The account with which an instructor tries a course out. It would never come, and so nobody would ever be done. */
const TEST_STUDENT = /^(student, test|test student)$/i;
const TITLE = /\b(roster|report|list|class|course|section|students|export(ed)?|generated)\b|:$/i;
const LONE_HEADING = /^(user ?(name|id)|net ?id|login|id|nick ?name|handle)s?$/i;

export function isPointsRow(cells: readonly string[]): boolean {
  return cells.some((cell) => POINTS.test(cell));
}

/** `name` is what the row has in the name's columns. */
export function namesNobody(cells: readonly string[], name: string): boolean {
  const [first = "", ...others] = cells.filter(Boolean);
  // Sum and Mean are surnames too, so a row of totals must have no other word for a name.
  const isSummary = SUMMARY.test(first) && !/\p{L}/u.test(name.replace(first, ""));
  return isSummary || TEST_STUDENT.test(name) || (others.length === 0 && DECORATION.test(first));
}

/** Whether a line at the top of a plain list stands over the names. */
export function isTitle(line: string): boolean {
  return TITLE.test(line) || LONE_HEADING.test(line) || DECORATION.test(line);
}
