// Reading a board out of a file or a page whose looks the protocol leaves open.
import { type Cell, CLASSIC } from "@battleship/core";
import { marksIn } from "@battleship/programs";

const CELL_TAG = /<(td|th|div|span|img|rect|li|button|input)\b/gi;
const LINE_TAG = /<\/?(br|tr|p|h\d)\b[^<>]*>/gi;
const UNSEEN = /<(style|script|title)\b.*?<\/\1>|<[^<>]*>/gis;

/** What a person would read on a page. */
export function textOf(page: string): string {
  const marked = Buffer.from(page, "latin1").toString().replaceAll(LINE_TAG, "\n");
  return marked.replaceAll(UNSEEN, " ").replaceAll(/&#?\w+;/g, "?");
}

/** How many cells a page could be showing: as elements, or as marks that are no part of a word. */
export function cellsOn(page: string): number {
  // Marks side by side, such as xxo, are no word.
  const isWord = (letters: string): boolean => /[a-z]/.test(letters) && /[aeiu]/i.test(letters);
  const marks = textOf(page)
    .replaceAll(/[a-z]+/gi, (letters) => (isWord(letters) ? "" : letters))
    .match(/[^\s,'"[\]|]/gu);
  return Math.max(page.match(CELL_TAG)?.length ?? 0, marks?.length ?? 0);
}

/**
 * Whether the grid in a text has changed, but not at each of these cells, whichever way it is turned. Where there is
 * no grid or it is unchanged, the shots may be shown in some other way.
 */
export function isMarkedElsewhere(before: string, after: string, hits: readonly Cell[]): boolean {
  const [old, marks] = [marksIn(before), marksIn(after)];
  if (!old || !marks || old.join() === marks.join()) return false;
  const last = CLASSIC.rows - 1;
  const views = [hits, hits.map(({ row, col }) => ({ row: col, col: row }))].flatMap((cells) => [
    cells,
    cells.map(({ row, col }) => ({ row: last - row, col })),
  ]);
  const hasChanged = ({ row, col }: Cell): boolean => marks[row * CLASSIC.cols + col] !== old[row * CLASSIC.cols + col];
  return !views.some((cells) => cells.every(hasChanged));
}
