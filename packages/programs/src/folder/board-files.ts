import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { drawFleet, parseOwnBoard } from "@battleship/boards";
import { OPPONENT_BOARD_FILE } from "@battleship/boards/files";
import { CLASSIC, type Fleet } from "@battleship/core";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { sourcesIn } from "./source.ts";

export const OWN_BOARD_FILE = "own_board.txt";

/** A board file with its hundred cells taken out, so that any fleet can be written in the same form. */
interface Form {
  /** The text before each cell, and last the text after them all. */
  readonly between: readonly string[];
  readonly water: string;
}

/** How a folder's board files are made fresh for a game. */
export interface Layout {
  /** The file whose name the server is given. */
  readonly board: string;
  readonly files: readonly { readonly name: string; readonly form: Form; readonly hasFleet: boolean }[];
  /** The records of the opponent's board that the programs may expect, if the folder has none. */
  readonly absent: readonly string[];
}

export type Layouts = readonly [Layout, ...Layout[]];

const MAX_FILE_BYTES = 16 * 1024;
const CELL = /[^\s,;|[\]'"]/g;
export const RECORD_NAME = /opp|enem|other|their|shot|guess|target|track|attack|result|record|hits/i;
const QUOTED_FILE = /(?<=["'])[\w-]+\.txt(?=["'])/g;
const PLAIN_TEXT = drawFleet([]);
const PLAIN: Form = { between: PLAIN_TEXT.split("_"), water: "_" };
const PLAIN_UNENDED: Form = { between: PLAIN_TEXT.trimEnd().split("_"), water: "_" };

/**
 * The layouts that the folder's server may want, the likeliest first. Folders are handed in with games half played, and
 * a server does not always read the form that it writes, or the file that it is given.
 */
export function layoutsOf(folder: string, named: string | undefined): Layouts {
  const grids = readdirSync(folder).flatMap((name) => {
    const form = /\.html?$/i.test(name) ? undefined : formIn(join(folder, name));
    return form ? [{ name, form }] : [];
  });
  const own = grids.filter(({ name }) => !RECORD_NAME.test(name) && /board|ship|fleet/i.test(name));
  const likeliest = [/^own_board\.txt$/, /^(own|my).*\.txt$/i, /^board\.txt$/i].flatMap((pattern) =>
    own.filter(({ name }) => pattern.test(name)),
  );
  const board = named ?? likeliest[0]?.name ?? OWN_BOARD_FILE;
  const records = grids.filter(({ name }) => name !== board && RECORD_NAME.test(name));
  const absent = records.length > 0 ? [] : recordsNamedIn(folder).filter((name) => name !== board);
  const file = (name: string, form: Form): Layout["files"][number] => ({ name, form, hasFleet: true });
  const layout = (form: Form): Layout => ({
    board,
    absent,
    files: [file(board, form), ...records.map((record) => ({ ...record, hasFleet: false }))],
  });
  const first = layout(formIn(join(folder, board)) ?? own[0]?.form ?? PLAIN);
  const everyName = new Set([board, OWN_BOARD_FILE, "board.txt", ...[...own, ...records].map(({ name }) => name)]);
  const unnamed = [...everyName].filter((name) => !first.files.some((one) => one.name === name));
  const withEveryName = { ...first, files: [...layout(PLAIN).files, ...unnamed.map((name) => file(name, PLAIN))] };
  const others = [
    layout(PLAIN),
    layout(PLAIN_UNENDED),
    withEveryName,
    ...[layout(PLAIN), withEveryName].flatMap((bare) => withRecord(bare) ?? []),
    ...(records.length > 0 ? [{ ...first, files: [...everyName].map((name) => file(name, PLAIN)) }] : []),
  ];
  return [first, ...others.filter((other) => !isDeepStrictEqual(other, first))];
}

/** Students often hand in their programs alone, without the files that those open. */
function recordsNamedIn(folder: string): string[] {
  const quoted = [...sourcesIn(folder, 1).values()].flatMap((text) => text.match(QUOTED_FILE) ?? []);
  const names = new Set(quoted.filter((name) => RECORD_NAME.test(name) && /board/i.test(name)));
  return names.size > 0 ? [...names] : [OPPONENT_BOARD_FILE];
}

/** The same with an empty record, for a program that expects one. Nothing if there is a record already. */
export function withRecord({ board, files, absent }: Layout): Layout | undefined {
  const blanks = absent.map((name) => ({ name, form: PLAIN, hasFleet: false }));
  return absent.length > 0 ? { board, files: [...files, ...blanks], absent: [] } : undefined;
}

/** Each file's name and text. A byte-order mark is not put back, since few programs could read it. */
export function drawLayout({ files }: Layout, fleet: Fleet): [name: string, text: string][] {
  return files.map(({ name, form, hasFleet }) => {
    const marks = drawFleet(hasFleet ? fleet : [])
      .replaceAll("\n", "")
      .replaceAll("_", form.water);
    return [name, form.between.map((text, cell) => text + marks.charAt(cell)).join("")];
  });
}

/** The hundred marks of a board file, row by row, whatever they are and however it is laid out. */
export function marksIn(text: string): string[] | undefined {
  return placesIn(text)?.map((place) => text.charAt(place));
}

/** The fleet that a board file holds now, if it holds one. */
export function fleetIn(path: string): Fleet | undefined {
  const text = smallTextIn(path) ?? "";
  // A program that writes over a longer file leaves that file's tail behind its own ten rows.
  const readings = [text, text.split("\n", CLASSIC.rows).join("\n")].map(parseOwnBoard);
  return readings.find((reading) => reading.ok)?.value.fleet;
}

function formIn(path: string): Form | undefined {
  return formOf(smallTextIn(path) ?? "");
}

export function smallTextIn(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? legacyHookDecode(readFileSync(path)) : undefined;
}

/** It asks only where the cells stand, since a played board has marks of its program's own in them. */
function placesIn(text: string): number[] | undefined {
  const { rows, cols } = CLASSIC;
  const places = [...text.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index: start }) => {
    const marks = [...line.matchAll(CELL)];
    const label = marks.slice(0, -cols).join("");
    const isHeading =
      /^.{0,3}(0123456789|12345678910|ABCDEFGHIJ)$|^\W*([-=+_])\2{10}/i.test(marks.join("")) &&
      marks.length !== rows * cols;
    const isRow = marks.length === rows * cols || (marks.length >= cols && /^(\d\d?|[A-J])?[.:)]?$/i.test(label));
    const cells = marks.length === rows * cols ? marks : marks.slice(-cols);
    return isRow && !isHeading ? cells.map(({ index }) => start + index) : [];
  });
  return places.length === rows * cols ? places : undefined;
}

function formOf(text: string): Form | undefined {
  const places = placesIn(text);
  if (!places) return undefined;
  const marks = places.map((place) => text.charAt(place));
  const count = (mark: string): number => marks.filter((other) => other === mark).length;
  // Late in a game the misses outnumber the water, so the protocol's own mark is believed wherever it stands.
  const water = count("_") > 0 ? "_" : ([..."~.-0*O"].find((mark) => count(mark) > marks.length / 2) ?? "_");
  return { between: [-1, ...places].map((place, cell) => text.slice(place + 1, places[cell])), water };
}
