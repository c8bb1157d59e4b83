import { cellAtIndex, indexOfCell, isOnBoard } from "./cell.ts";
import { checkFleet, type Fleet, type Placement, placementCells } from "./fleet.ts";
import { type Random, randomBelow } from "./random.ts";
import { fleetCells, type Rules } from "./rules.ts";

/** Budgets in ship cells tried, so that a crowded board cannot stall the caller. */
const REDRAW_BUDGET = 5000;
const PACKING_BUDGET = 2_000_000;
const STIRRING_BUDGET = 5000;

/**
 * Draws uniformly from all legal fleets, by drawing the whole fleet again on any overlap. On a board
 * too crowded for that, it packs the ships and stirs them. Throws if the fleet does not fit.
 */
export function randomFleet(rules: Rules, random: Random): Fleet {
  for (let spent = 0; spent < REDRAW_BUDGET; spent += fleetCells(rules) + 1) {
    const fleet = rules.ships.map((length) => randomPlacement(rules, length, random));
    if (!checkFleet(rules, fleet)) return fleet;
  }
  const packed = packFleet(rules);
  if (!packed) throw new Error(`ships of ${rules.ships.join(", ")} do not fit on ${rules.rows}×${rules.cols}`);
  return stir(rules, packed, random);
}

function randomPlacement({ rows, cols }: Rules, length: number, random: Random): Placement {
  const across = rows * Math.max(0, cols - length + 1);
  const down = cols * Math.max(0, rows - length + 1);
  const drawn = randomBelow(random, across + down);
  return drawn < across
    ? { ...cellAtIndex({ rows, cols: cols - length + 1 }, drawn), vertical: false }
    : { ...cellAtIndex({ rows, cols }, drawn - across), vertical: true };
}

/** Which cells are taken while ships are being put down and lifted. */
function harbour(rules: Rules): {
  isTaken(index: number): boolean;
  fits(placement: Placement, length: number): boolean;
  toggle(placement: Placement, length: number): void;
} {
  const taken = new Uint8Array(rules.rows * rules.cols);
  return {
    isTaken: (index) => taken[index] === 1,
    fits: (placement, length) =>
      placementCells(placement, length).every((cell) => isOnBoard(rules, cell) && !taken[indexOfCell(rules, cell)]),
    toggle(placement, length) {
      for (const cell of placementCells(placement, length)) {
        const index = indexOfCell(rules, cell);
        taken[index] = taken[index] ? 0 : 1;
      }
    },
  };
}

/** Finds some legal fleet by filling the board from the top left, or gives up within its budget. */
export function packFleet(rules: Rules): Fleet | undefined {
  if (Math.max(...rules.ships) > Math.max(rules.rows, rules.cols)) return undefined;
  const cells = rules.rows * rules.cols;
  const { isTaken, fits, toggle } = harbour(rules);
  const longestFirst = [...rules.ships.entries()].sort(([, a], [, b]) => b - a);
  const fleet: Placement[] = [];
  let budget = PACKING_BUDGET;

  function fill(from: number, spare: number, unplaced: typeof longestFirst, ways: boolean[]): boolean {
    if (unplaced.length === 0) return true;
    const kinds = unplaced.filter(([, length], at) => length !== unplaced[at - 1]?.[1]);
    for (let index = from, left = spare; index < cells && left >= 0 && budget > 0; index++) {
      if (isTaken(index)) continue;
      for (const [ship, length] of kinds) {
        for (const vertical of ways) {
          const placement = { ...cellAtIndex(rules, index), vertical };
          budget -= length;
          if (!fits(placement, length)) continue;
          fleet[ship] = placement;
          toggle(placement, length);
          const rest = unplaced.filter(([other]) => other !== ship);
          if (fill(index + 1, left, rest, ways)) return true;
          toggle(placement, length);
        }
      }
      left--;
    }
    return false;
  }

  const packs = (ways: boolean[]): boolean => {
    budget = PACKING_BUDGET;
    return fill(0, cells - fleetCells(rules), longestFirst, ways);
  };
  return packs([false, true]) || packs([true, false]) ? fleet : undefined;
}

function stir(rules: Rules, packed: Fleet, random: Random): Fleet {
  const { fits, toggle } = harbour(rules);
  const ships = packed.map((placement, ship) => ({ placement, length: rules.ships[ship] ?? 0 }));
  for (const { placement, length } of ships) toggle(placement, length);
  for (let spent = 0; spent < STIRRING_BUDGET; spent += fleetCells(rules)) {
    for (const ship of ships) {
      toggle(ship.placement, ship.length);
      const elsewhere = randomPlacement(rules, ship.length, random);
      if (fits(elsewhere, ship.length)) ship.placement = elsewhere;
      toggle(ship.placement, ship.length);
    }
  }
  return ships.map((ship) => ship.placement);
}
