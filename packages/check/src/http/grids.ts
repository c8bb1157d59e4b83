// Reads a board out of a file or a page. The protocol does not say what either must look like.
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

/** Estimates how many cells a page shows, by counting its elements, or its characters that are not part of a word. */
export function cellsOn(page: string): number {
  // A run of marks, such as xxo, is not a word.
  const isWord = (letters: string): boolean => /[a-z]/.test(letters) && /[aeiu]/i.test(letters);
  const marks = textOf(page)
    .replaceAll(/[a-z]+/gi, (letters) => (isWord(letters) ? "" : letters))
    .match(/[^\s,'"[\]|]/gu);
  return Math.max(page.match(CELL_TAG)?.length ?? 0, marks?.length ?? 0);
}

/**
 * Whether a grid has changed, but not at all of these cells. x may be the row or the column, and rows may count from
 * the top or the bottom. If there is no grid or no change, the answer is false: the shots may be shown in another way.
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
