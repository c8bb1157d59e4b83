import {
  accept,
  type Board,
  type Cell,
  indexOfCell,
  makeBoard,
  type Random,
  type Result,
  type Rules,
  randomBelow,
  recordShot,
  refuse,
  seededRandom,
} from "@battleship/core";
import { type FleetStyle, layFleet } from "./fleets.ts";

/** All that decides the games, other than the strategy. */
export interface Setup {
  readonly rules: Rules;
  readonly fleets: FleetStyle;
  readonly seed: number;
  /** Whether a sunk ship goes unnamed, as it does over TCP. */
  readonly unnamed: boolean;
}

/** One strategy firing at one fleet, until `board.hitsLeft` is 0. */
export interface Game {
  readonly board: Board;
  /** The seed of `random`, the strategy's own numbers. */
  readonly seed: number;
  readonly random: Random;
  /** The cell must be open. */
  fire(cell: Cell): void;
}

/** A game depends on the setup and its own number alone, so games may be played anywhere and in any order. */
export function dealGame({ rules, fleets, seed, unnamed }: Setup, number: number): Result<Game> {
  const dealing = seededRandom(randomBelow(seededRandom(seed), 2 ** 32) + number);
  const strategySeed = randomBelow(dealing, 2 ** 31);
  const layout = layFleet(rules, fleets, dealing);
  if (!layout) {
    const how = fleets === "edges" ? "along the edges of" : "apart on";
    return refuse("no-fleet", `no way was found to place these ships ${how} ${rules.rows}×${rules.cols}`);
  }

  const unhit = [...rules.ships];
  const board = makeBoard(rules);

  function fire(cell: Cell): void {
    const { row, col } = cell;
    const ship = layout?.[indexOfCell(rules, cell)];
    if (ship === undefined) {
      recordShot(board, { row, col, result: "miss" });
      return;
    }
    unhit[ship] = (unhit[ship] ?? 0) - 1;
    const result = unhit[ship] === 0 ? "sunk" : "hit";
    recordShot(board, result === "hit" || unnamed ? { row, col, result } : { row, col, result, ship });
  }

  return accept({ board, seed: strategySeed, random: seededRandom(strategySeed), fire });
}
