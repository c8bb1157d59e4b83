import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseOwnBoard } from "@battleship/boards";
import { MAX_BOARD_BYTES, OPPONENT_BOARD_FILE } from "@battleship/boards/files";
import { CLASSIC, type Fleet } from "@battleship/core";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { drawInForm, type Form, formOf, PLAIN, PLAIN_UNENDED } from "./board-form.ts";
import { sourcesIn } from "./source.ts";

export const OWN_BOARD_FILE = "own_board.txt";

/** Which board files are written into a folder before a game, and in what form. */
export interface Layout {
  /** The file whose name the server is given. */
  readonly board: string;
  readonly files: readonly { readonly name: string; readonly form: Form; readonly hasFleet: boolean }[];
  /** If the folder has no file for the opponent's board: the names under which its programs may look for one. */
  readonly absent: readonly string[];
}

export type Layouts = readonly [Layout, ...Layout[]];

/** Marks the name of a record, which is a file in which a program keeps the opponent's board. */
export const RECORD_NAME = /opp|enem|other|their|shot|guess|target|track|attack|result|record|hits/i;
const QUOTED_FILE = /(?<=["'])[\w-]+\.txt(?=["'])/g;

/**
 * The layouts that the folder's server may want, the likeliest first. There are several because a folder may hold a
 * half-played game, and a server does not always read the form that it writes, or the file that it is given.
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

/** Adds an empty opponent's board, for a program that expects one. Gives nothing if the layout has one already. */
export function withRecord({ board, files, absent }: Layout): Layout | undefined {
  const blanks = absent.map((name) => ({ name, form: PLAIN, hasFleet: false }));
  return absent.length > 0 ? { board, files: [...files, ...blanks], absent: [] } : undefined;
}

/** Each file's name and text. A byte-order mark is not put back, since few programs could read it. */
export function drawLayout({ files }: Layout, fleet: Fleet): [name: string, text: string][] {
  return files.map(({ name, form, hasFleet }) => [name, drawInForm(form, hasFleet ? fleet : [])]);
}

/** The fleet that a board file holds now, if it holds one. */
export function fleetIn(path: string): Fleet | undefined {
  const text = smallTextIn(path) ?? "";
  // A program that writes over a longer file leaves that file's tail behind its own ten rows.
  const readings = [text, text.split("\n", CLASSIC.rows).join("\n")].map(parseOwnBoard);
  return readings.find((reading) => reading.ok)?.value.fleet;
}

export function hasByteOrderMark(path: string): boolean {
  return smallTextIn(path) !== undefined && getBOMEncoding(readFileSync(path)) !== null;
}

function formIn(path: string): Form | undefined {
  return formOf(smallTextIn(path) ?? "");
}

export function smallTextIn(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= MAX_BOARD_BYTES ? legacyHookDecode(readFileSync(path)) : undefined;
}
