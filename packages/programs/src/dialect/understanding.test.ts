import { expect, test } from "vitest";
import { evidenceIn, judgeSink } from "./understanding.ts";

/** A line in brackets merely repeats the reply. */
const trace = (printed, more = {}) => ({
  printed,
  ownWords: printed.filter((line) => !line.startsWith("[")),
  recorded: [],
  files: [],
  didCrash: false,
  ...more,
});

test.each([
  ["its own words", ["Miss!"], ["Hit!"], "says"],
  ["a negation", ["No hit."], ["A hit!"], "says"],
  ["the reply, under a legend", ["X is a hit, O a miss", "[hit=0]"], ["X is a hit, O a miss", "[hit=1]"], "repeats"],
  ["the same for both", ["You hit a ship!"], ["You hit a ship!"], undefined],
  ["the reply, and one verdict for both", ["[hit=0]", "You hit!"], ["[hit=1]", "You hit!"], undefined],
  ["the reply, and a complaint", ["[hit=0]", "Unknown reply"], ["[hit=1]", "Unknown reply"], undefined],
  ["a complaint about the hit", ["Miss"], ["Something went wrong"], undefined],
  ["the two backward", ["You hit!"], ["You missed."], undefined],
])("a client that prints %s", (_, miss, hit, evidence) => {
  expect(evidenceIn(trace(miss), trace(miss), trace(hit))).toBe(evidence);
});

test("output that changes by itself shows nothing", () => {
  expect(evidenceIn(trace(["0.1", "ok"]), trace(["0.2", "ok"]), trace(["0.3", "ok"]))).toBeUndefined();
});

test("a crash counts against a client unless it has marked its board first", () => {
  const crashed = (line, recorded) => trace([line], { didCrash: true, recorded });
  expect(evidenceIn(crashed("a", []), crashed("a", []), crashed("b", []))).toBeUndefined();
  expect(evidenceIn(crashed("a", ["O"]), crashed("a", ["O"]), crashed("b", ["X"]))).toBe("records");
});

test("a line that is written whatever the result is no mark", () => {
  const [miss, hit, nothing] = [["title", "O"], ["title", "X"], ["title"]].map((recorded) => trace([], { recorded }));
  expect(evidenceIn(miss, miss, nothing)).toBeUndefined();
  expect([nothing, hit].map((sink) => judgeSink("records", miss, hit, sink))).toEqual(["lost", "as-hit"]);
});

test("a sink is lost if it leaves alone the file that a miss and a hit both mark", () => {
  const marked = (mark, files) => trace([], { recorded: [mark], files });
  const [miss, hit] = ["O", "X"].map((mark) => marked(mark, ["board.txt", "board.html"]));
  expect(judgeSink("records", miss, hit, marked("_", ["board.html"]))).toBe("lost");
});
