import { CLASSIC } from "@battleship/core";
import { expect, test } from "vitest";
import { compare, FAULTED } from "./compare.ts";

const duel = (a, b) =>
  compare(CLASSIC, [
    { name: "a", shots: a },
    { name: "b", shots: b },
  ]);

test("fewer shots win, equal shots are half a win, and a few games name nobody", () => {
  expect(duel([30, 40, 50, 60], [31, 41, 50, 20]).pairs).toMatchObject([
    { a: "a", b: "b", winRate: 0.625, better: null, difference: { mean: 9.5 } },
  ]);
});

test("the better one is named on either side", () => {
  const [quick, slow] = [Array(10).fill(40), Array(10).fill(41)];
  expect([duel(quick, slow).pairs[0].better, duel(slow, quick).pairs[0].better]).toEqual(["a", "b"]);
});

test("a fault counts as the whole board, and loses even to that", () => {
  const { strategies, pairs } = duel([FAULTED, 20], [100, 20]);
  expect(strategies[0]).toMatchObject({ mean: 60, faults: 1 });
  expect([strategies[0].histogram, pairs[0].winRate]).toEqual([{ 20: 1 }, 0.25]);
});
