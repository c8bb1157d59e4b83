// The checker's own side of a CSE 132 match: the fleets that it places, and the true result of each move.
import {
  type Board,
  type Cell,
  checkTarget,
  type Fleet,
  landShot,
  type Player,
  type Rules,
  randomFleet,
  seededRandom,
  shipAt,
  shipCells,
} from "@battleship/core";
import { type Fires, firesOf } from "@battleship/tcp/wire";

export interface FleetUnderFire {
  readonly fleet: Fleet;
  readonly board: Board;
}

/**
 * A fleet whose ships do not touch, if one is easy to find. Touching is legal, but a server that gets it wrong would
 * fail at placement and hide all its other results.
 */
export function spreadFleet(rules: Rules, seed: number): Fleet {
  const random = seededRandom(seed);
  const touches = (fleet: Fleet): boolean =>
    [...fleet.keys()].some((ship) =>
      shipCells(rules, fleet, ship).some(({ row, col }) =>
        [
          { row: row + 1, col },
          { row, col: col + 1 },
        ].some((next) => (shipAt(rules, fleet, next) ?? ship) !== ship),
      ),
    );
  let fleet = randomFleet(rules, random);
  for (let tries = 0; tries < 30 && touches(fleet); tries++) fleet = randomFleet(rules, random);
  return fleet;
}

export function cellsOfFleet(rules: Rules, fleet: Fleet): Cell[] {
  return fleet.flatMap((_, ship) => shipCells(rules, fleet, ship));
}

/** Marks the move on the board, and returns the "PlayerFires" that a correct server would send for it. */
export function refereeMove(player: Player, { fleet, board }: FleetUnderFire, cell: Cell): Fires {
  const shot = checkTarget(board, cell) ? ({ ...cell, result: "wasted" } as const) : landShot(board, fleet, cell);
  return firesOf({ ...shot, player }, board.hitsLeft === 0);
}
