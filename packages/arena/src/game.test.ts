import { allCells, CLASSIC, checkFleet, landShot, makeBoard, seededRandom, shipCells } from "@battleship/core";
import { expect, test } from "vitest";
import { FLEET_STYLES, layFleet } from "./fleets.ts";
import { dealGame } from "./game.ts";

const OBLONG = { rows: 7, cols: 12, ships: [6, 4, 3, 1, 1] };
const SETUP = { rules: OBLONG, fleets: "uniform", seed: 1, unnamed: false };

/** The cells of each ship. */
const shipsOf = (rules, layout) =>
  rules.ships.map((_, ship) => allCells(rules).filter((_, index) => layout[index] === ship));

function fleetsOf(style, rules = OBLONG, length = 200) {
  const random = seededRandom(1);
  return Array.from({ length }, () => shipsOf(rules, layFleet(rules, style, random)));
}

function sweep(setup, number) {
  const game = dealGame(setup, number).value;
  for (const cell of allCells(setup.rules)) game.fire(cell);
  return game.board;
}

const placementsOf = (ships) => ships.map((cells) => ({ ...cells[0], vertical: cells[0].row !== cells.at(-1).row }));

test.each([
  ...FLEET_STYLES.map((style) => [style, OBLONG]),
  ["uniform", { rows: 6, cols: 6, ships: Array(11).fill(3) }],
])("%s fleets are legal under %j", (style, rules) => {
  for (const ships of fleetsOf(style, rules, 20)) {
    const fleet = placementsOf(ships);
    expect(checkFleet(rules, fleet)).toBeUndefined();
    expect(fleet.map((_, ship) => shipCells(rules, fleet, ship))).toEqual(ships);
  }
});

test("every uniform fleet is as likely as another", () => {
  // Of the 7 places for a ship here, the middle upright one leaves 2 for the next ship, and the others 3 or 4.
  const counts = new Map();
  for (const fleet of fleetsOf("uniform", { rows: 2, cols: 3, ships: [2, 2] }, 22_000).map((ships) =>
    JSON.stringify(ships),
  ))
    counts.set(fleet, (counts.get(fleet) ?? 0) + 1);
  expect([...counts.values()].map((count) => Math.abs(count - 1000) < 110)).toEqual(Array(22).fill(true));
});

test("fleets along the edges use every cell of the border, and no other", () => {
  const keys = (cells) => new Set(cells.map(({ row, col }) => `${row} ${col}`));
  const border = allCells(OBLONG).filter(({ row, col }) => row % 6 === 0 || col % 11 === 0);
  expect(keys(fleetsOf("edges").flat(2))).toEqual(keys(border));
});

test("ships that lie apart have at least one cell between them", () => {
  const gap = (a, b) => Math.max(Math.abs(a.row - b.row), Math.abs(a.col - b.col));
  const gaps = (ships) =>
    ships.flatMap((ship, at) =>
      ship.flatMap((a) =>
        ships
          .slice(0, at)
          .flat()
          .map((b) => gap(a, b)),
      ),
    );
  expect(Math.min(...fleetsOf("apart").map((fleet) => Math.min(...gaps(fleet))))).toBe(2);
});

test.each(["edges", "apart"])("a board too full for %s is refused", (fleets) => {
  const rules = { rows: 3, cols: 3, ships: [3, 3, 3] };
  expect(dealGame({ ...SETUP, rules, fleets }, 0)).toMatchObject({ ok: false, code: "no-fleet" });
});

test("a game gives the results that a match would", () => {
  for (let number = 0; number < 50; number++) {
    // With the ships apart, a sweep sinks each at its far end, and the cell before tells which way it lies.
    const board = sweep({ ...SETUP, fleets: "apart" }, number);
    const fleet = OBLONG.ships.map((length, ship) => {
      const { row, col } = board.shots.find((shot) => shot.ship === ship);
      const vertical = board.marks[(row - 1) * OBLONG.cols + col] === 2;
      return vertical ? { row: row - length + 1, col, vertical } : { row, col: col - length + 1, vertical };
    });
    const twin = makeBoard(OBLONG);
    for (const cell of allCells(OBLONG)) landShot(twin, fleet, cell);
    expect(board).toEqual(twin);
  }
});

test("a sunk ship can go unnamed, on the same fleet", () => {
  expect(sweep({ ...SETUP, unnamed: true }, 3).shots).toEqual(sweep(SETUP, 3).shots.map(({ ship, ...shot }) => shot));
});

test("neighbouring seeds share no games", () => {
  const games = [1, 2, 3].flatMap((seed) =>
    [0, 1, 2].map((number) => sweep({ ...SETUP, rules: CLASSIC, seed }, number)),
  );
  expect(new Set(games.map(({ marks }) => marks.join())).size).toBe(9);
});
