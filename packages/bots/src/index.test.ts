import {
  type Board,
  type Cell,
  cellAtIndex,
  checkTarget,
  makeBoard,
  type Rules,
  randomFleet,
  type Shot,
  seededRandom,
} from "@battleship/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { REPORTS, shotsToSink } from "../test/play.ts";
import { isStrategyName, STRATEGIES, STRATEGY_NAMES } from "./index.ts";

/** Any shots with any results, so most of these boards have no fleet that explains them. */
const anyBoard: fc.Arbitrary<Board> = fc
  .record({
    rows: fc.integer({ min: 1, max: 12 }),
    cols: fc.integer({ min: 1, max: 12 }),
    ships: fc.array(fc.integer({ min: 1, max: 7 }), { maxLength: 8 }),
  })
  .chain((rules) => {
    const cells = rules.rows * rules.cols;
    const shot = fc.record({
      index: fc.nat(cells - 1),
      result: fc.constantFrom("miss", "miss", "hit", "sunk"),
      ship: fc.option(fc.nat(9), { nil: undefined }),
    });
    return fc.uniqueArray(shot, { selector: ({ index }) => index, maxLength: cells - 1, size: "medium" }).map((shots) =>
      makeBoard(
        rules,
        shots.map(({ index, ...outcome }) => ({ ...cellAtIndex(rules, index), ...outcome })),
      ),
    );
  });

const hit = (row: number, col: number): Shot => ({ row, col, result: "hit" });
const miss = (row: number, col: number): Shot => ({ row, col, result: "miss" });
const sunk = (row: number, col: number, ship?: number): Shot => ({ row, col, result: "sunk", ship });

test("only the listed names are strategies", () => {
  expect([...STRATEGY_NAMES, "toString", ""].filter(isStrategyName)).toEqual(Object.keys(STRATEGIES));
});

describe.each(STRATEGY_NAMES)("%s", (name) => {
  const strategy = STRATEGIES[name];

  test("gives an open cell on any board, whatever came before, and changes nothing", () => {
    const property = fc.property(anyBoard, anyBoard, fc.integer(), (board, other, seed) => {
      const before = makeBoard(board.rules, board.shots);
      const cell = strategy(board, seededRandom(seed));
      strategy(other, seededRandom(seed));
      expect(checkTarget(board, cell)).toBeUndefined();
      expect(strategy(before, seededRandom(seed))).toEqual(cell);
      expect(board).toEqual(before);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each<Rules>([
    { rows: 1, cols: 1, ships: [1] },
    { rows: 1, cols: 9, ships: [2, 1, 4] },
    { rows: 9, cols: 1, ships: [2, 1, 4] },
    { rows: 4, cols: 4, ships: [4, 4, 4, 4] },
    { rows: 10, cols: 10, ships: [1, 9, 2, 8, 3, 7, 4, 6, 5] },
  ])("sinks $ships on $rows×$cols however sinks are reported", (rules) => {
    const fleet = randomFleet(rules, seededRandom(2));
    for (const report of Object.values(REPORTS)) {
      expect(shotsToSink(strategy, rules, fleet, report)).toBeLessThanOrEqual(rules.rows * rules.cols);
    }
  });

  test("finds the one open cell of a board larger than ours, covered in hits", () => {
    const rules = { rows: 127, cols: 127, ships: new Array<number>(127).fill(3) };
    const shots = Array.from({ length: 127 * 127 - 1 }, (_, index) => hit(Math.floor(index / 127), index % 127));
    expect(strategy(makeBoard(rules, shots), seededRandom(1))).toEqual({ row: 126, col: 126 });
  });

  test("gives the first cell of a full board", () => {
    const board = makeBoard({ rows: 1, cols: 2, ships: [1] }, [miss(0, 0), miss(0, 1)]);
    expect(strategy(board, seededRandom(1))).toEqual({ row: 0, col: 0 });
  });
});

describe.each([
  ["hunt", 10],
  ["density", 10],
  ["density", 100],
] as const)("%s on a board of side %i", (name, side) => {
  test.each<[string, number[], Shot[], Cell]>([
    ["extends a line of hits", [3], [hit(4, 4), hit(4, 5), miss(4, 3)], { row: 4, col: 6 }],
    ["does not wrap round an edge", [2], [hit(1, 0), miss(0, 0), miss(2, 0)], { row: 1, col: 1 }],
    ["returns to a hit beside a wreck", [2, 2], [hit(0, 0), hit(0, 1), sunk(0, 2, 1)], { row: 1, col: 0 }],
    ["doubts a sink that no ship explains", [3, 2], [miss(0, 1), sunk(0, 0, 0)], { row: 1, col: 0 }],
    ["follows hits that no ship explains", [2], [hit(0, 0), hit(0, 1), hit(0, 2)], { row: 0, col: 3 }],
    ["follows a hit after the last sink", [2], [hit(5, 5), sunk(5, 6), hit(0, 0), miss(0, 1)], { row: 1, col: 0 }],
  ])("%s", (_, ships, shots, expected) => {
    expect(STRATEGIES[name](makeBoard({ rows: side, cols: side, ships }, shots), seededRandom(1))).toEqual(expected);
  });
});
