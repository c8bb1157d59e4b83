import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { parse } from "csv-parse/sync";
import type { RosterLine } from "./contract.ts";
import { nameKey, tidyName } from "./names.ts";
import { headingKey, nameColumnsOf } from "./roster-columns.ts";
import { countTitles, isPointsRow, namesNobody } from "./roster-rows.ts";

const SEPARATORS = [",", ";", "\t", "|"];
/** The headings are looked for in this many rows from the top, since titles may stand above them. */
const HEAD_ROWS = 10;
/** A line that is one name, such as `Ada Lovelace` or `Lovelace, Ada`, and not the cells of a table. */
const LONE_NAME = /^([^,;\t|@]+|[^,;\t|@\d]+, [^,;\t|@\d]+)$/;

type Reading<Value> = Result<Value, "bad-roster">;

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

interface Entry extends RosterLine {
  readonly line: number;
}

export interface Roster {
  readonly entrants: RosterLine[];
  /** The lines that have text and were taken for neither headings nor an entrant, each by its first cell. */
  readonly leftOut: { readonly line: number; readonly text: string }[];
}

interface Sorted {
  readonly entries: readonly Entry[];
  readonly others: readonly Row[];
}

/**
 * Reads a CSV as a course system or a spreadsheet exports it, or one name a line.
 * `wanted` has the headings of the name's columns, where the file does not make them clear.
 */
export function parseRoster(text: string, wanted: readonly string[] = []): Reading<Roster> {
  const findName = (cells: readonly string[]): number[][] =>
    wanted.length > 0 ? columnsCalled(wanted, cells) : nameColumnsOf(cells);
  const table = findTable(text, findName);
  const sorted = table ? readTable(text, table, wanted.length > 0) : readList(text, wanted);
  if (!sorted.ok) return sorted;
  const { entries, others } = sorted.value;
  const seen = new Map<string, number>();
  for (const { name, line } of entries) {
    const earlier = seen.get(nameKey(name));
    const mend = "delete one, or add an initial or a number so that they differ";
    if (earlier) return refuse("bad-roster", `"${name}" stands on lines ${earlier} and ${line}; ${mend}`);
    seen.set(nameKey(name), line);
  }
  if (seen.size === 0) return refuse("bad-roster", "it has no names in it");
  return accept({
    entrants: entries.map(({ name, details }) => ({ name, details })),
    leftOut: others.map(({ line, cells }) => ({ line, text: tidyName(cells.find(Boolean) ?? "") })),
  });
}

function columnsCalled(wanted: readonly string[], cells: readonly string[]): number[][] {
  const columns = wanted.map((heading) => cells.findIndex((cell) => nameKey(cell) === nameKey(heading)));
  return columns.includes(-1) ? [] : [columns];
}

/** The rows that have anything in them, with no stray spaces. `most` is how many to read. */
function rowsOf(text: string, delimiter: string, most?: number): Reading<Row[]> {
  const rows: Row[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      comment: "# ",
      comment_no_infix: true,
      skip_records_with_empty_values: true,
      to: most,
      on_record: (cells: string[], { lines }) => {
        rows.push({ line: lines, cells: cells.map((cell) => cell.trim()) });
        return cells;
      },
    });
  } catch (error) {
    return refuse("bad-roster", `it is not valid CSV. ${messageOf(error)}`);
  }
  return accept(rows);
}

interface Table {
  readonly separator: string;
  readonly headings: Row;
  readonly ways: number[][];
}

/**
 * Finds the row of headings and the separator. It takes the widest row, since a wrong separator gives a single cell.
 */
function findTable(text: string, findName: (cells: readonly string[]) => number[][]): Table | undefined {
  const tables = SEPARATORS.flatMap((separator) => {
    const rows = rowsOf(text, separator, HEAD_ROWS);
    return (rows.ok ? rows.value : []).map((headings) => ({ separator, headings, ways: findName(headings.cells) }));
  });
  const width = ({ headings }: Table): number =>
    headings.cells.filter(Boolean).length > 1 ? headings.cells.length : 1;
  return tables.filter(({ ways }) => ways.length > 0).sort((a, b) => width(b) - width(a))[0];
}

function readTable(text: string, { separator, headings, ways }: Table, isChosen: boolean): Reading<Sorted> {
  const [columns = [], another] = ways;
  if (another)
    return unclear(
      `${ways.map((way) => quoted(way.map((column) => headings.cells[column] ?? ""))).join(" and ")} could each be the name`,
    );
  const all = rowsOf(text, separator);
  if (!all.ok) return all;
  const isRepeat = ({ cells }: Row): boolean => cells.join() === headings.cells.join();
  const below = all.value.filter((row) => row.line > headings.line && !isRepeat(row));
  const pointsRow = below.slice(0, HEAD_ROWS).findIndex(({ cells }) => isPointsRow(cells.map(tidyName)));
  const keys = detailKeysOf(headings.cells);
  const entries: Entry[] = [];
  const others = all.value.filter((row) => row.line < headings.line);
  for (const [index, { line, cells: split }] of below.entries()) {
    // With a single column, a comma can only be part of the name.
    const cells = keys.length === 1 ? [split.filter(Boolean).join(`${separator} `)] : split;
    const name = tidyName(columns.map((column) => cells[column] ?? "").join(" "));
    if (index === pointsRow || (index < pointsRow && !name) || namesNobody(cells.map(tidyName), name)) {
      others.push({ line, cells });
      continue;
    }
    if (cells.slice(keys.length).some(Boolean)) {
      return refuse(
        "bad-roster",
        `line ${line} has more cells than there are headings; put a cell with "${separator}" in it in quotes`,
      );
    }
    if (!name) return refuse("bad-roster", `line ${line} has no name; fill it in, or delete the line`);
    const details = keys.flatMap((key, column) => (key === undefined ? [] : [[key, cells[column] ?? ""] as const]));
    // The export has a name column of its own, so an identical one is not kept.
    const kept = details.filter(([key, value]) => headingKey(key) !== "name" || tidyName(value) !== name);
    entries.push({ line, name, details: Object.fromEntries(kept) });
  }
  const isNumbers = entries.length > 0 && entries.every(({ name }) => !/\p{L}/u.test(name));
  if (isNumbers && !isChosen && keys.length > 1) {
    return unclear(
      `the column ${quoted(columns.map((column) => headings.cells[column] ?? ""))} has numbers, which everyone would see`,
    );
  }
  return accept({ entries, others });
}

/** A column with no heading is not kept, and one whose heading stands twice gets a number. */
function detailKeysOf(headings: readonly string[]): (string | undefined)[] {
  return headings.map((heading, column) => {
    const earlier = headings.slice(0, column).filter((other) => other === heading).length;
    return heading ? `${heading}${earlier > 0 ? ` ${earlier + 1}` : ""}` : undefined;
  });
}

/** With no headings, each line must be one name. */
function readList(text: string, wanted: readonly string[]): Reading<Sorted> {
  if (wanted.length > 0) return refuse("bad-roster", `none of its first rows has the heading ${quoted(wanted)}`);
  const rows = rowsOf(text, "\0");
  if (!rows.ok) return rows;
  // A spreadsheet ends each line with separators for its empty columns.
  const lines = rows.value
    .map(({ line, cells }) => ({ line, name: cells.join("").replace(/[\s,;|]+$/, "") }))
    .filter(({ name }) => name);
  const named = lines.slice(countTitles(lines)).filter(({ name }) => !namesNobody([name], name));
  const odd = named.find(({ name }) => !LONE_NAME.test(name));
  if (odd) return unclear(`no heading such as "Name" was found, and line ${odd.line} is not just a name`);
  return accept({
    entries: named.map(({ line, name }) => ({ line, name: tidyName(name) })),
    others: lines.filter((line) => !named.includes(line)).map(({ line, name }) => ({ line, cells: [name] })),
  });
}

function quoted(headings: readonly string[]): string {
  return headings.map((heading) => `"${heading}"`).join(" with ");
}

function unclear(cause: string): Reading<never> {
  const mend = 'Head that column "Name", or give its heading with --name-column';
  return refuse("bad-roster", `it is unclear which column has the names: ${cause}. ${mend}`);
}
