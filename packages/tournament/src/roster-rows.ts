// Recognises the rows of a roster that name nobody. In doubt a row is left out, and the command says so: a missing
// student can be added later, but an entrant can never be deleted.

/** What a spreadsheet, a chat program or a typist puts around a table. */
const DECORATION = /^(sep=.?|```\w*|[-=_*]{3,})$/;
/** Grade books put this row between the headings and the students. */
const POINTS = /^(points possible|max(imum)? points)$/i;
const SUMMARY = /^((grand |class )?(totals?|average|mean|median)|sum|count):?$/i;
/** The account with which an instructor tries a course out. It would never play, so the tournament would never finish. */
const TEST_STUDENT = /^(student, test|test student)$/i;
const TITLE =
  /\b(roster|report|list|class|course|section|students|export(ed)?|generated|tournament|battleship|semester)\b|:$/i;
/** As in "Lab 5" or "Spring 2027". */
const NUMBER = /\b\d+\b/;
const LONE_HEADING = /^(user ?(name|id)|net ?id|login|id|nick ?name|handle)s?$/i;
/** A title with no telling word is found by comparing it with the names below, of which there must be this many. */
const FEWEST_TO_COMPARE = 3;
const MOST_TITLES = 2;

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

export interface ListLine {
  /** Its number in the file, which tells where empty lines were. */
  readonly line: number;
  readonly name: string;
}

/** How many lines at the top of a list with no heading are titles, and not names. */
export function countTitles(lines: readonly ListLine[]): number {
  const worded = lines.findIndex(({ name }) => ![TITLE, LONE_HEADING, DECORATION].some((title) => title.test(name)));
  if (worded < 0) return lines.length;
  const last = lines.slice(worded, worded + MOST_TITLES).findLastIndex((_, index) => standsOut(lines, worded + index));
  return worded + last + 1;
}

/** Whether a line differs from all that follow it in a way in which a title differs from names. */
function standsOut(lines: readonly ListLine[], index: number): boolean {
  const [title, ...below] = lines.slice(index);
  const names = below.filter(({ name }) => !namesNobody([name], name));
  const [first, last] = [names[0], names.at(-1)];
  if (!title || !first || !last || names.length < FEWEST_TO_COMPARE || DECORATION.test(title.name)) return false;
  const isSetApart = first.line > title.line + 1 && last.line - first.line === names.length - 1;
  const aloneHasNumber = NUMBER.test(title.name) && !names.some(({ name }) => /\d/.test(name));
  const aloneLacksComma = !title.name.includes(",") && names.every(({ name }) => name.includes(","));
  return isSetApart || (index === 0 && (aloneHasNumber || aloneLacksComma));
}
