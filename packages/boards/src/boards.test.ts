import { deepStrictEqual } from "node:assert";
import { allCells, CLASSIC, checkFleet, landShot, makeBoard, randomFleet, seededRandom } from "@battleship/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drawGrid, makeOpponentBoard, makeOwnBoard, parseOpponentBoard, parseOwnBoard } from "./index.ts";

const ROWS = [
  "BBBB______",
  "__________",
  "C_____DD__",
  "C_________",
  "C___R_____",
  "C___R_____",
  "C___R_____",
  "__________",
  "__________",
  "_______SSS",
];
const PLAIN = `${ROWS.join("\n")}\n`;
const each = (change) => ROWS.map(change).join("\n");
const spaced = (row, between = " ") => [...row].join(between);
const withRow = (index, row) => ROWS.with(index, row).join("\n");

test.each([
  ["no final newline", PLAIN.trim()],
  ["Windows line ends and a byte-order mark", `\ufeff${PLAIN.replaceAll("\n", "\r\n")}`],
  ["old Mac line ends", PLAIN.replaceAll("\n", "\r")],
  ["lower case", PLAIN.toLowerCase()],
  ...[...".-~0*oOxw#·"].map((water) => [`${water} for water`, PLAIN.replaceAll("_", water)]),
  ["two marks for water", each((row, y) => (y % 2 ? row.replaceAll("_", ".") : row))],
  ...[" ", ",", ", ", ";", "\t", "|", "\u00a0"].map((between) => [
    `${JSON.stringify(between)} between cells`,
    each((row) => spaced(row, between)),
  ]),
  ["a spreadsheet's empty cells", each((row) => spaced(row, ",").replaceAll("_", ""))],
  [
    "a spreadsheet's empty cells, with labels",
    `,A,B,C,D,E,F,G,H,I,J\n${each((row, y) => `${y + 1},${spaced(row, ",").replaceAll("_", "")}`)}`,
  ],
  ["a Python list", `board = [\n${each((row) => `  ['${spaced(row, "', '")}'],`)}\n]`],
  ["JSON on one line", JSON.stringify(ROWS.map((row) => [...row]))],
  ["labels from 0", `y\\x 0 1 2 3 4 5 6 7 8 9\n${each((row, y) => `${y} ${spaced(row)}`)}`],
  [
    "labels from 1, and zeros for water",
    `   1 2 3 4 5 6 7 8 9 10\n${each((row, y) => `${y + 1}: ${spaced(row.replaceAll("_", "0"))}`)}`,
  ],
  ["labels from 0, and zeros for water", `0123456789\n${each((row, y) => `${y} ${row.replaceAll("_", "0")}`)}`],
  ["letters for rows", each((row, y) => `${"ABCDEFGHIJ"[y]} ${row}`)],
  ["letters for columns", `ABCDEFGHIJ\n${PLAIN}`],
  ["labels on both sides", each((row, y) => `${y} ${row} ${y}`)],
  ["a numbered list", each((row, y) => `${y + 1}. ${row}`)],
  ["a drawn frame", `+----------+\n${each((row) => `|${row}|`)}\n+----------+`],
  ["a Markdown table", `|0|1|2|3|4|5|6|7|8|9|\n|-|-|-|-|-|-|-|-|-|-|\n${each((row) => `|${spaced(row, "|")}|`)}`],
  ["a title, its underline and a legend", `Bob's Board\n==========\n\n${PLAIN}\nC = Carrier, _ = water\n`],
  ["a title of ships' letters", `BOARDS\n----------\n${PLAIN}`],
  ["a title between dashes", `--- Board ---\n${PLAIN}`],
  ["a top border of underscores", ` ____________\n${each((row) => `|${row}|`)}`],
  ["comments", `# my fleet\n${withRow(2, `${ROWS[2]} # the carrier`)}`],
  ["blank lines and stray white space", each((row) => `  ${row}\t \n`)],
])("reads %s as the plain board", (_, text) => {
  const read = parseOwnBoard(text);
  expect(read.ok ? makeOwnBoard(read.value) : read.message).toBe(PLAIN);
});

test.each([
  ["nothing", "", /10 rows.*none/],
  ["a row too few", ROWS.slice(1).join("\n"), /has 9, from line 1 to line 9/],
  ["a row too many", `${PLAIN}__________`, /has 11/],
  ["a short row", withRow(1, "_________"), /^line 2: the row has 9 cells/],
  ["a long row", withRow(1, "___________"), /^line 2: the row has 11 cells/],
  [
    "a short row in a numbered list",
    each((row, y) => `${y + 1}. ${row.slice(y === 2)}`),
    /^line 3: the row has 9 cells/,
  ],
  [
    "a long row that lacks its label",
    each((row, y) => (y === 2 ? `_${row}` : `${y} ${row}`)),
    /^line 3: the row has 11/,
  ],
  ["a missing row among labelled ones", each((row, y) => (y === 8 ? "" : `${y} ${row}`)), /this has 9/],
  ["a strange mark", withRow(7, "___Z______"), /^line 8: "Z" at x=3/],
  ["a row of strange marks", withRow(7, "__ZZZZZ___"), /^line 8: "Z" at x=2 is not water or one of CBRSD$/],
  ["a row with hits marked H", withRow(1, "_HHHHH____"), /^line 2: "H" at x=1.*looks played on/],
  ["a row that is all misses", withRow(9, "MMMMMMMMMM"), /^line 10: "M" at x=0.*looks played on/],
  ["one miss marked M", withRow(1, "____M_____"), /^line 2: "M" at x=4.*looks played on/],
  [
    "a labelled row with hits marked h",
    each((row, y) => `${y} ${[...(y === 1 ? "_hhhhh____" : row)].join(" ")}`),
    /^line 2: "H" at x=1.*looks played on/,
  ],
  ["a short ship", withRow(0, "BBB_______"), /^line 1: the Battleship \(B\) has 3 cells and needs 4/],
  ["a missing ship", withRow(2, "C_________"), /Destroyer \(D\) is missing/],
  ["a broken ship", withRow(9, "______S_SS"), /^line 10: the Submarine \(S\) is not one straight/],
  ["a bent ship", withRow(6, "C____R____"), /^line 7: the Cruiser \(R\) is not one straight/],
  ["another program's hits", withRow(0, "BXBB______"), /^line 1: X marks a shot/],
  ["another program's misses", withRow(1, "__O_______"), /^line 2: O marks a shot/],
  [
    "a new fleet above an old one's # lines",
    PLAIN.replace("BBBB_", "_BBBB") + PLAIN.replaceAll(/^(?=.)/gm, "# "),
    /^line 1: .*delete those lines/,
  ],
])("refuses %s", (_, text, cause) => {
  expect(parseOwnBoard(text).message).toMatch(cause);
});

test("a played board of the first stored format opens whole", () => {
  const text = `${withRow(2, "C____OXX__")}\n# X is a hit and O a miss. The fleet as it was placed:\n${each((row) => `# ${row}`)}\n# Shots in order, as x,y: 7,2 5,2 6,2\n`;
  const { value } = parseOwnBoard(text);
  expect(value.board.shots).toEqual([
    { row: 2, col: 7, result: "hit" },
    { row: 2, col: 5, result: "miss" },
    { row: 2, col: 6, result: "sunk", ship: 4 },
  ]);
  expect(makeOwnBoard(value)).toBe(text);
});

test("both files come back as they were written, at any point of a game", () => {
  fc.assert(
    fc.property(fc.integer(), fc.shuffledSubarray(allCells(CLASSIC)), (seed, cells) => {
      const own = { fleet: randomFleet(CLASSIC, seededRandom(seed)), board: makeBoard(CLASSIC) };
      for (const cell of cells) landShot(own.board, own.fleet, cell);
      deepStrictEqual(parseOwnBoard(makeOwnBoard(own)), { ok: true, value: own });
      const rowByRow = own.board.shots.toSorted((a, b) => a.row - b.row || a.col - b.col);
      deepStrictEqual(parseOpponentBoard(makeOpponentBoard(own.board)).value.shots, rowByRow);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a mutated file gives a legal fleet or a refusal", () => {
  const edits = fc.array(
    fc.tuple(
      fc.nat(PLAIN.length),
      fc.nat(2),
      fc.oneof(fc.constantFrom(..."CBRSDXO_#,\n01"), fc.string({ unit: "binary", maxLength: 2 })),
    ),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(edits, (changes) => {
      const read = parseOwnBoard(
        changes.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), PLAIN),
      );
      if (!read.ok) return read.code === "bad-board";
      return checkFleet(CLASSIC, read.value.fleet) === undefined && !/[XO]/.test(drawGrid(read.value.board));
    }),
    { seed: 8, numRuns: 2000 },
  );
});
