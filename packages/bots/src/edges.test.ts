import { makeBoard } from "@battleship/core";
import { expect, test } from "vitest";
import { surveyBerths } from "./berths.ts";

test.each([
  [10, 10],
  [2, 7],
  [6, 3],
])("an empty %i×%i board is no evidence of an edge player", (rows, cols) => {
  const { kinds } = surveyBerths(makeBoard({ rows, cols, ships: [6, 5, 3, 2, 1] }));
  expect(kinds.map(({ appeal }) => appeal)).toEqual(Array(5).fill(expect.closeTo(1, 9)));
});
