// Which of a roster's columns hold the name, going by their headings.

const WHOLE = /^(full|display|student|students|entrant|player|participant)?names?$/;
const FIRST = /^(student)?(first|given|fore)(names?)?$/;
const LAST = /^(student)?(last|family|sur)(names?)?$/;
/** A column with one of these headings holds the name only if no heading above matches. */
const PERSON = /^(student|entrant|player|participant|team|teamname)s?$/;

/** A heading's letters and digits, without a remark in brackets such as "(Last, First)". */
export function headingKey(heading: string): string {
  return heading
    .replace(/\s*\(.*\)/, "")
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N}]/gu, "");
}

/**
 * Each way in which these headings could give a name: one column, or those of the first and the last name.
 * If there is no way, this is not a row of headings. If there are several, the user has to choose.
 */
export function nameColumnsOf(headings: readonly string[]): number[][] {
  const where = (pattern: RegExp): number[] =>
    headings.flatMap((heading, column) => (pattern.test(headingKey(heading)) ? column : []));
  const [whole, first, last] = [where(WHOLE), where(FIRST), where(LAST)];
  const pairs = (firsts: number[], lasts: number[]): number[][] => firsts.flatMap((a) => lasts.map((b) => [a, b]));
  // Beside "Surname" alone, a plain "Name" is the first name, and beside "First name" alone it is the last.
  const plain = where(/^names?$/);
  const halves = first.length > 0 && last.length > 0 ? [] : [...pairs(plain, last), ...pairs(first, plain)];
  const ways = [halves, whole.map((column) => [column]), pairs(first, last), where(PERSON).map((column) => [column])];
  return ways.find((found) => found.length > 0) ?? [];
}
