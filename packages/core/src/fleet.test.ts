import fc from "fast-check";
import { expect, test } from "vitest";
import { CLASSIC, checkFleet, packFleet, randomFleet, seededRandom, shipAt, shipCells } from "./index.ts";

const SMALL = { rows: 3, cols: 4, ships: [3, 2] };
const across = (row, col) => ({ row, col, vertical: false });
const down = (row, col) => ({ row, col, vertical: true });

test.each([
  ["ships that touch", [across(0, 0), across(1, 0)], undefined],
  ["a ship against the last column", [across(0, 1), down(1, 3)], undefined],
  ["a ship past the last column", [across(0, 2), across(1, 0)], /leaves the board/],
  ["a ship past the last row", [across(0, 0), down(2, 3)], /leaves the board/],
  ["a negative row", [across(-1, 0), across(1, 0)], /leaves the board/],
  ["ships that cross", [across(1, 0), down(0, 1)], /overlaps/],
  ["a ship too few", [across(0, 0)], /has 1 ships and needs 2/],
])("checks %s", (_, fleet, cause) => {
  expect(checkFleet(SMALL, fleet)?.message).toEqual(cause && expect.stringMatching(cause));
});

test("a random fleet is legal wherever one fits, and shipAt agrees with its cells", () => {
  const side = fc.integer({ min: 1, max: 9 });
  const rulesets = fc.record({
    rows: side,
    cols: side,
    ships: fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 7 }),
  });
  fc.assert(
    fc.property(rulesets, fc.integer(), (rules, seed) => {
      fc.pre(packFleet(rules) !== undefined);
      const fleet = randomFleet(rules, seededRandom(seed));
      expect(checkFleet(rules, fleet)).toBeUndefined();
      for (const ship of fleet.keys()) {
        for (const cell of shipCells(rules, fleet, ship)) expect(shipAt(rules, fleet, cell)).toBe(ship);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("random fleets are uniform", () => {
  const random = seededRandom(7);
  const counts = new Map();
  for (let draw = 0; draw < 14_000; draw++) {
    const key = JSON.stringify(randomFleet({ rows: 2, cols: 3, ships: [3, 2] }, random));
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  expect(counts.size).toBe(4);
  for (const count of counts.values()) expect(Math.abs(count - 3500)).toBeLessThan(200);
});

test.each([
  ["a full board", { rows: 100, cols: 100, ships: Array(100).fill(100) }, true],
  ["a pinwheel", { rows: 5, cols: 5, ships: [4, 4, 4, 4, 3, 3, 3] }, true],
  ["the largest fleet", { rows: 100, cols: 100, ships: Array(127).fill(60) }, true],
  ["a ship longer than the board", { ...CLASSIC, ships: [11] }, false],
  ["more ship than water", { rows: 2, cols: 2, ships: [2, 2, 1] }, false],
  ["enough cells in the wrong shape", { rows: 6, cols: 6, ships: Array(9).fill(4) }, false],
])("packing %s", (_, rules, fits) => {
  const fleet = packFleet(rules);
  expect(fleet !== undefined).toBe(fits);
  if (fleet) expect(checkFleet(rules, randomFleet(rules, seededRandom(1)))).toBeUndefined();
});
