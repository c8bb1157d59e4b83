import { expect, test } from "vitest";
import { Slots } from "./slots.ts";

test("a match keeps its place until it is released, and then the one that has waited longest gets it", () => {
  const [slots, live] = [new Slots(2), ["a", "b", "c", "d"]];
  expect([slots.fill(live, []), slots.fill(live.toReversed(), [])]).toEqual([
    ["a", "b"],
    ["a", "b"],
  ]);
  const turns = ["a", "c", "d", "a"].map((match) => {
    slots.setReleased(match, true);
    return slots.fill(live, []).join("");
  });
  expect(turns).toEqual(["cb", "db", "ab", "cb"]);
});

test("results fill what live matches leave free, each once, and never push a live one out", () => {
  const slots = new Slots(2);
  expect(slots.fill(["a"], ["x", "y"])).toEqual(["a", "x"]);
  for (const match of ["a", "x"]) slots.setReleased(match, true);
  expect(slots.fill(["a"], ["x", "y"])).toEqual(["a", "y"]);
  slots.setReleased("y", true);
  expect(slots.fill(["a"], ["x", "y"])).toEqual(["a", "y"]);
});
