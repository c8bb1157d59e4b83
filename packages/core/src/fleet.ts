import { type Cell, indexOfCell, isOnBoard } from "./cell.ts";
import { type Refusal, refuse } from "./result.ts";
import { type Rules, shipName } from "./rules.ts";

/** Where a ship lies: the cell is its top or left end. */
export interface Placement extends Cell {
  readonly vertical: boolean;
}

/** One placement for each of `rules.ships`, in that order. */
export type Fleet = readonly Placement[];

export function placementCells({ row, col, vertical }: Placement, length: number): Cell[] {
  const cells: Cell[] = [];
  for (let step = 0; step < length; step++) {
    cells.push(vertical ? { row: row + step, col } : { row, col: col + step });
  }
  return cells;
}

export function shipCells(rules: Rules, fleet: Fleet, ship: number): Cell[] {
  const placement = fleet[ship];
  return placement ? placementCells(placement, rules.ships[ship] ?? 0) : [];
}

export function shipAt(rules: Rules, fleet: Fleet, cell: Cell): number | undefined {
  const ship = fleet.findIndex(({ row, col, vertical }, index) => {
    const along = vertical ? cell.row - row : cell.col - col;
    const inLine = vertical ? cell.col === col : cell.row === row;
    return inLine && along >= 0 && along < (rules.ships[index] ?? 0);
  });
  return ship < 0 ? undefined : ship;
}

export function isSameFleet(a: Fleet, b: Fleet): boolean {
  const key = (fleet: Fleet): string => fleet.map(({ row, col, vertical }) => [row, col, vertical]).join();
  return key(a) === key(b);
}

/** Says what is wrong with a fleet, if anything. Ships may touch. */
export function checkFleet(rules: Rules, fleet: Fleet): Refusal<"bad-fleet"> | undefined {
  if (fleet.length !== rules.ships.length) {
    return refuse("bad-fleet", `the fleet has ${fleet.length} ships and needs ${rules.ships.length}`);
  }
  const owners = new Map<number, number>();
  for (const ship of fleet.keys()) {
    for (const cell of shipCells(rules, fleet, ship)) {
      if (!isOnBoard(rules, cell)) {
        return refuse("bad-fleet", `the ${shipName(rules, ship)} leaves the board`);
      }
      const other = owners.get(indexOfCell(rules, cell));
      if (other !== undefined) {
        return refuse("bad-fleet", `the ${shipName(rules, ship)} overlaps the ${shipName(rules, other)}`);
      }
      owners.set(indexOfCell(rules, cell), ship);
    }
  }
  return undefined;
}
