import {
  allCells,
  type Board,
  checkFleet,
  type Fleet,
  isHit,
  landShot,
  makeBoard,
  type Rules,
  shipAt,
  shipCells,
} from "@battleship/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agreeingWithSinks, surveyBerths } from "./berths.ts";
import { type Posterior, posteriorOf } from "./posterior.ts";

const RULES: Rules = { rows: 3, cols: 4, ships: [2, 3, 2] };
const CELLS = allCells(RULES);
const PLACEMENTS = CELLS.flatMap((cell) => [false, true].map((vertical) => ({ ...cell, vertical })));
const FLEETS = RULES.ships
  .reduce<Fleet[]>((fleets) => fleets.flatMap((fleet) => PLACEMENTS.map((next) => [...fleet, next])), [[]])
  .filter((fleet) => !checkFleet(RULES, fleet));

function weigh(board: Board): Posterior | undefined {
  const { kinds, struck } = surveyBerths(board);
  return posteriorOf(board, kinds, agreeingWithSinks(board, struck), 0);
}

function explains(fleet: Fleet, { shots }: Board): boolean {
  const replay = makeBoard(RULES);
  return shots.every((shot) => {
    const { result, ship } = landShot(replay, fleet, shot);
    return result === shot.result && (shot.ship === undefined || ship === shot.ship);
  });
}

function isStruck(board: Board, fleet: Fleet, ship: number | undefined): boolean {
  return ship !== undefined && shipCells(RULES, fleet, ship).some((cell) => isHit(board, cell));
}

test("the chances equal a count of all fleets when at most one ship is unfound", () => {
  const shooting = fc.shuffledSubarray(CELLS, { minLength: 4 });
  const property = fc.property(fc.constantFrom(...FLEETS), shooting, fc.boolean(), (truth, cells, named) => {
    const played = makeBoard(RULES);
    const shots = cells.map((cell) => landShot(played, truth, cell));
    const board = makeBoard(RULES, named ? shots : shots.map((shot) => ({ ...shot, ship: undefined })));
    const fleets = FLEETS.filter((fleet) => explains(fleet, board));
    const posterior = weigh(board);
    // Four hits are more than any one ship holds, so at least two have been found.
    fc.pre(board.hitsLeft <= 3);
    const chances = CELLS.map(
      (cell) => fleets.filter((fleet) => isStruck(board, fleet, shipAt(RULES, fleet, cell))).length / fleets.length,
    );
    expect([...(posterior?.struck ?? [])]).toEqual(chances.map((chance) => expect.closeTo(chance, 9)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("it gives up on a tangle of hits that has too many explanations", () => {
  const rules = { rows: 8, cols: 8, ships: new Array<number>(32).fill(2) };
  const shots = allCells(rules).map((cell) => ({ ...cell, result: "hit" as const }));
  const board = makeBoard(rules, shots);
  const { kinds, struck } = surveyBerths(board);
  expect(posteriorOf(board, kinds, struck, 0)).toBeUndefined();
});
