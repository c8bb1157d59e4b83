import fc from "fast-check";
import { expect, test } from "vitest";
import { findShot, makeRequest, parseShot, SHAPE_NAMES, shapeShot, splitMessage } from "./index.ts";

const CELL = { row: 8, col: 3 };
const outcome = (reading) => (reading.ok ? reading.value : reading.message);
const expected = (result) => (result instanceof RegExp ? expect.stringMatching(result) : result);
const part = (name, value) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;

test.each([
  ["x=3&y=8", "", CELL],
  ["", "y=8&x=3\r\n", CELL],
  ["x=3&y=8", "x=3&y=8", CELL],
  ["x=3", "y=8", CELL],
  ["X=03&Y=%2B8&player=me", "", CELL],
  ["x=3&y=8", "not a form at all", CELL],
  ["", '{"x": 3, "y": "8"}', CELL],
  ["", `${part("x", 3)}${part("y", 8)}--b--`, CELL],
  ["x=-0&y=-2", "", { row: -2, col: 0 }],
  ["", "", /x and y are missing/],
  ["y=8", "", /x is missing/],
  ["x=&y=8", "", /x is not a whole number/],
  ["x=3&y=1e1", "", /y is not a whole number/],
  ["", '{"x": 3.5, "y": 8}', /x is not a whole number/],
  ["", '{"x": [3], "y": null}', /x is not a whole number/],
  ["x=3&y=8", "x=4", /x is given twice/],
  ["x=3y=8", "", /x is not a whole number/],
])("the protocol's reader takes query %j with body %j", (query, body, result) => {
  expect(outcome(parseShot(query, body))).toEqual(expected(result));
});

test.each([
  ["another path", "POST /game/attack HTTP/1.0\r\nContent-Length: 7\r\n\r\nx=3&y=8", CELL],
  ["in the path", "POST /go&y=8&x=3 HTTP/1.1\r\n\r\n", CELL],
  ["path segments", "PUT /x=3/y=8 HTTP/1.1\r\n\r\n", CELL],
  ["nothing between", "POST /?y=8x=3HTTP/1.1\r\n\r\n", CELL],
  ["percent-encoded whole", "GET /x%3D3%26y%3D8 HTTP/1.1\r\n\r\n", CELL],
  ["no target and bare line feeds", "POST\nContent-Length: 7\n\nx=3&y=8", CELL],
  ["no blank line", "POST / HTTP/1.1\r\nHost: box:80\r\nx=3&y=8", CELL],
  ["no HTTP at all", "x=3&y=8\n", CELL],
  ["a Python dict", "POST / HTTP/1.1\r\n\r\n{'x': 3, 'y': '8'}", CELL],
  ["one header each", "POST / HTTP/1.1\r\nX: 3\r\nY: 8\r\n\r\n", CELL],
  ["inside a header", "POST / HTTP/1.1\r\nShot: x=3&y=8\r\n\r\n", CELL],
  ["chunks", "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nx=3&\r\n3\r\ny=8\r\n0\r\n\r\n", CELL],
  ["beside other fields", "POST /?max=1&key=2&x=3&y=8 HTTP/1.1\r\n\r\n", CELL],
  ["numbers with no names", "POST /3/8 HTTP/1.1\r\n\r\n", /x and y are missing/],
  ["a fraction", "POST /x=3.5&y=8 HTTP/1.1\r\n\r\n", /x is not a whole number/],
  ["two answers", "POST /x=3&y=8 HTTP/1.1\r\n\r\nx=3&y=9", /y is given twice/],
])("a seat port's reader takes %s", (_, text, result) => {
  expect(outcome(findShot(splitMessage(text)))).toEqual(expected(result));
});

test.each(SHAPE_NAMES)("a seat port reads our own shape %s", (shape) => {
  expect(outcome(findShot(splitMessage(makeRequest(shapeShot(shape, CELL), "proxy:1"))))).toEqual(CELL);
});

test("any text gives a cell of two numbers or a refusal", () => {
  const pieces = fc.constantFrom(
    "x=",
    "y=",
    "3",
    "-",
    "&",
    "%",
    "{",
    '"',
    "\r\n",
    "\n",
    " ",
    ":",
    "--",
    "POST /",
    "Transfer-Encoding: chunked\n",
    "ffffffffffffffffff",
    "Content-Length: ",
  );
  const texts = fc
    .array(fc.oneof(pieces, fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 30 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, texts, (query, body) =>
      [parseShot(query, body), findShot(splitMessage(query + body))].every((reading) =>
        reading.ok ? [reading.value.row, reading.value.col].every(Number.isInteger) : reading.code === "bad-shot",
      ),
    ),
    { seed: 5, numRuns: 3000 },
  );
});
