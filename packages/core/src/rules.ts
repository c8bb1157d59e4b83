import type { Size } from "./cell.ts";

export interface Rules extends Size {
  /** One length a ship. Everywhere else a ship is an index into this list. */
  readonly ships: readonly number[];
}

export const CLASSIC_SHIPS = [
  { letter: "C", name: "Carrier", length: 5 },
  { letter: "B", name: "Battleship", length: 4 },
  { letter: "R", name: "Cruiser", length: 3 },
  { letter: "S", name: "Submarine", length: 3 },
  { letter: "D", name: "Destroyer", length: 2 },
] as const;

export const CLASSIC: Rules = { rows: 10, cols: 10, ships: CLASSIC_SHIPS.map((ship) => ship.length) };

export function isClassic({ rows, cols, ships }: Rules): boolean {
  return rows === CLASSIC.rows && cols === CLASSIC.cols && ships.join() === CLASSIC.ships.join();
}

/** How many hits sink the whole fleet. */
export function fleetCells({ ships }: Rules): number {
  return ships.reduce((sum, length) => sum + length, 0);
}

export function shipName(rules: Rules, ship: number): string {
  return (isClassic(rules) && CLASSIC_SHIPS[ship]?.name) || `ship of length ${rules.ships[ship]}`;
}
