import { accept, CLASSIC, CLASSIC_SHIPS, type Refusal, type Result, refuse } from "@battleship/core";

/** Ten marks: a ship's letter, `_` for water, `X` for a hit or `O` for a miss. */
export interface GridRow {
  /** Where it stands in the file, from 1. */
  readonly line: number;
  readonly marks: string;
}

export const WATER = "_";
export const LINE_BREAK = /\r*\n|\r/;

const SIZE = CLASSIC.rows;
const LETTERS = CLASSIC_SHIPS.map(({ letter }) => letter).join("");
const SHIP = new RegExp(`[${LETTERS}]`);
/** Marks that can only mean water, and marks that mean it where a file uses them throughout. */
const ALWAYS_WATER = "_.-~0·•–—";
const SOMETIMES_WATER = "OX*#W=+?^";
const ANY_WATER = ALWAYS_WATER + SOMETIMES_WATER;
const STRANGER = new RegExp(`[^${LETTERS}${ANY_WATER.replace("-", "\\-")}]`, "gu");
const NOT_PLAIN = new RegExp(`[^${LETTERS}_XO]`);
/** Punctuation, curly quotes, upright box lines, and invisible characters. */
const SEPARATORS = /[\s,;:|/[\](){}"'`\u2018-\u201d\u2502\u2503\u2551\p{Cf}\p{Cc}]/gu;
const COMMENT = /(^|\s)(#|\/\/).*/;
const ROW_LABELS = [
  (row: number) => `${row}`,
  (row: number) => `${row + 1}`,
  (row: number) => `${row}`.padStart(2, "0"),
  (row: number) => `${row + 1}`.padStart(2, "0"),
  (row: number) => String.fromCharCode("A".charCodeAt(0) + row),
];
const COLUMN_LABELS = ROW_LABELS.map((label) => Array.from({ length: SIZE }, (_, col) => label(col)).join(""));

export function badBoard(cause: string, line?: number): Refusal<"bad-board"> {
  return refuse("bad-board", line === undefined ? cause : `line ${line}: ${cause}`);
}

/** Finds the ten rows among titles, labels, rulers and separators, and spells them plainly. */
export function parseGrid(text: string, knownWater?: string): Result<GridRow[], "bad-board"> {
  const raw = text.normalize("NFKC").toUpperCase().split(LINE_BREAK);
  const water = knownWater ?? commonestWater(raw.map(marksOf));
  const lines = raw.map((source, index) => ({
    line: index + 1,
    marks: (water ? marksOf : fieldsOf)(water === "#" ? source : source.replace(COMMENT, "")),
  }));
  const rows = withoutLabels(withoutTrim(unfold(lines.filter(({ marks }) => isRow(marks, water ?? WATER)))));

  // A row with many strange marks passes for a title, and must not then be reported as missing.
  const stray = rows.length < SIZE && findStrayRow(lines, water ?? WATER);
  if (stray) return stray;
  const uneven = rows.find(({ marks }) => marks.length !== SIZE);
  if (uneven) return badBoard(`the row has ${uneven.marks.length} cells and needs ${SIZE}`, uneven.line);
  if (rows.length !== SIZE) {
    const found = rows.length > 0 ? `${rows.length}, from line ${rows[0]?.line} to line ${rows.at(-1)?.line}` : "none";
    return badBoard(`a board has ${SIZE} rows of ${SIZE} cells, with _ for water; this has ${found}`);
  }
  const spell = (mark: string): string => (mark === water || ALWAYS_WATER.includes(mark) ? WATER : mark);
  const plain = rows.map(({ line, marks }) => ({ line, marks: marks.replaceAll(/[^_]/g, spell) }));
  for (const { line, marks } of plain) {
    const at = marks.search(NOT_PLAIN);
    if (at >= 0) return strangeMark({ line, marks }, at);
  }
  return accept(plain);
}

function strangeMark({ line, marks }: GridRow, at: number): Refusal<"bad-board"> {
  const mark = marks.charAt(at);
  const advice = /[HM]/.test(mark) ? "; the board looks played on, so start from one that has not been" : "";
  return badBoard(`${JSON.stringify(mark)} at x=${at} is not water or one of ${LETTERS}${advice}`, line);
}

/** Looks for a line as wide as the board whose strange marks stand among water, or are all hits and misses. */
function findStrayRow(lines: readonly GridRow[], water: string): Refusal<"bad-board"> | undefined {
  for (const { line, marks: labelled } of lines) {
    const marks = labelled.slice(-SIZE);
    const isRowWide = marks.length === SIZE && /^(\d{0,2}|[A-J])\.?$/.test(labelled.slice(0, -SIZE));
    const isPlayed = strangers(marks.replaceAll(/[HM]/g, WATER)) === 0;
    const at = marks.search(STRANGER);
    if (isRowWide && at >= 0 && (isPlayed || marks.includes(water))) return strangeMark({ line, marks }, at);
  }
  return undefined;
}

function marksOf(line: string): string {
  return line.replaceAll(SEPARATORS, "");
}

/** Which mark the file uses for water. Only lines with a ship on them count, since a line of dashes may be a border. */
function commonestWater(lines: readonly string[]): string | undefined {
  const marks = lines.filter((line) => SHIP.test(line) && strangers(line) <= 2).join("");
  const used = [...ANY_WATER].filter((mark) => marks.includes(mark));
  const [best] = used.map((mark) => ({ mark, count: countOf(mark, marks) })).sort((a, b) => b.count - a.count);
  // Labels and titles bring a few such marks even where the water is left empty.
  return best && best.count >= SIZE / 2 ? best.mark : undefined;
}

function countOf(mark: string, marks: string): number {
  return marks.length - marks.replaceAll(mark, "").length;
}

/** A spreadsheet leaves water empty, so that only the separators show where it is. */
function fieldsOf(line: string): string {
  const fields = line.replace(/^\s*\|(.*)\|\s*$/, "$1").split(/[,;|\t]/);
  return fields.length < SIZE ? marksOf(line) : fields.map((field) => marksOf(field) || WATER).join("");
}

/** How many of these marks can be neither water nor a ship. A row number in front is not counted. */
function strangers(marks: string): number {
  return marks.replace(/^\d+/, "").match(STRANGER)?.length ?? 0;
}

/** A row with a slip or two in it still counts, so that the message can point at the slip. */
function isRow(marks: string, water: string): boolean {
  if (marks.length < SIZE / 2 || strangers(marks) > 2) return false;
  if (isRuler(marks, water) || COLUMN_LABELS.some((labels) => marks.endsWith(labels))) return false;
  return marks.length >= SIZE || countOf(water, marks) >= marks.length / 2;
}

/** A drawn line, unless it could be a row of open water. */
function isRuler(marks: string, water: string): boolean {
  if (!/^[-=+*#~_\u2014\u2500-\u257f]+$/.test(marks)) return false;
  const hasCorners = /[^_~-]/.test(marks.replaceAll(water, ""));
  return hasCorners || marks.length > SIZE + 2 || !marks.includes(water);
}

/** A program may print the whole board on one line. */
function unfold(rows: GridRow[]): GridRow[] {
  const [only] = rows;
  if (!only || rows.length > 1 || only.marks.length !== SIZE * SIZE) return rows;
  return Array.from({ length: SIZE }, (_, row) => ({ ...only, marks: only.marks.slice(row * SIZE, (row + 1) * SIZE) }));
}

/** A title or a border can look like a row. Such lines are dropped from the top and bottom if that leaves ten rows. */
function withoutTrim(rows: GridRow[]): GridRow[] {
  const usualLength = rows[rows.length >> 1]?.marks.length ?? SIZE;
  const isBoard = ({ marks }: GridRow): boolean =>
    strangers(marks.slice(1, -1)) === 0 && (SHIP.test(marks) || Math.abs(marks.length - usualLength) <= 1);
  const inside = rows.slice(rows.findIndex(isBoard), rows.findLastIndex(isBoard) + 1);
  return inside.length === SIZE ? inside : rows;
}

/**
 * Removes row labels. A row's first marks are a label only if most rows are too long and those marks count up or
 * down.
 */
function withoutLabels(rows: GridRow[]): GridRow[] {
  if (rows.every(({ marks }) => marks.length <= SIZE)) return rows;
  const orders = ROW_LABELS.flatMap((label) => [label, (row: number) => label(rows.length - 1 - row)]);
  const score = (label: (row: number) => string): number =>
    rows.filter(({ marks }, row) => marks.length > SIZE && marks.startsWith(label(row))).length;
  const label = orders.reduce((a, b) => (score(b) > score(a) ? b : a));
  if (score(label) <= rows.length / 2) return rows;

  // A label that is out of step is still a label, as when a row is missing above it.
  const labelOf = (marks: string, row: number): string =>
    marks.startsWith(label(row)) ? label(row) : (/^[1-9]\d?/.exec(marks)?.[0] ?? "");
  const parts = rows.map(({ line, marks }, row) => ({
    line,
    name: labelOf(marks, row),
    rest: marks.slice(labelOf(marks, row).length),
  }));
  // The labels' style is decided for the whole file. Deciding it row by row would let a typo shift that row's ships.
  const mostly = (holds: (part: (typeof parts)[number]) => boolean): boolean =>
    parts.filter(holds).length > parts.length / 2;
  const hasDot = mostly(({ rest }) => rest.length > SIZE && rest.startsWith("."));
  const isRepeated = mostly(({ name, rest }) => rest.length > SIZE && rest.endsWith(name));
  return parts.map(({ line, name, rest }) => ({
    line,
    marks: rest.slice(hasDot ? 1 : 0, isRepeated ? -name.length : undefined),
  }));
}
