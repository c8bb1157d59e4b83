import { expect, test } from "vitest";
import { wronglyMarkedBoard } from "../src/http/marked-cell.ts";

/** A board with a mark in this cell. The traced shot is x=4&y=7. */
function board(mark = "_", x = 4, y = 7) {
  const cellAt = (row, col) => (row === y && col === x ? mark : "_");
  const numbers = [...Array(10).keys()];
  return numbers.map((row) => `${numbers.map((col) => cellAt(row, col)).join(" ")}\n`).join("");
}

const shotAt = (form) => `POST /?${form} HTTP/1.1\r\n\r\n`;
const wrote = (afters, before = board(), form = "x=4&y=7") => ({
  run: { shot: shotAt(form) },
  rewritten: afters.map((after, index) => ({ name: `board${index}.txt`, before, after })),
});
const showed = (page) => ({ ...wrote([]), page: `<pre>${page}</pre>`.split("\n") });

test.each([
  ["x as the column", wrote([board("O")]), wrote([board("X")])],
  ["x as the row", wrote([board("O", 7, 4)]), wrote([board("X", 7, 4)])],
  ["rows counted from the bottom", wrote([board("O", 4, 2)]), wrote([board("X", 4, 2)])],
  ["hits alone", wrote([]), wrote([board("X")])],
  ["one right file of two", wrote([]), wrote([board("X", 0, 0), board("X")])],
  ["the cell that it really sent", wrote([]), wrote([board("X", 3, 6)], board(), "x=3&y=6")],
  ["its server's page", showed(board("O")), showed(board("X"))],
])("a record with %s is right", (_, miss, hit) => {
  expect(wronglyMarkedBoard({ miss, hit })).toBeUndefined();
});

test.each([
  ["both marks", wrote([board("O", 3, 6)]), wrote([board("X", 3, 6)]), "X"],
  ["only the miss", wrote([board("O", 0, 7)]), wrote([board("X")]), "O"],
  ["a file that it creates", wrote([board("O", 0, 0)], ""), wrote([board("X", 0, 0)], ""), "X"],
  ["its server's page", showed(board("O", 5, 7)), showed(board("X", 5, 7)), "X"],
])("the wrong cell is noticed in %s", (_, miss, hit, mark) => {
  expect(wronglyMarkedBoard({ miss, hit })).toContain(mark);
});
