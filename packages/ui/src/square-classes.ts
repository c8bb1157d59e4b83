import { type Cell, isSameCell, type Square } from "@battleship/core";

/** The theme joins a ship's squares into one hull on the sides that these classes name. */
const SIDES = [
  ["n", -1, 0],
  ["e", 0, 1],
  ["s", 1, 0],
  ["w", 0, -1],
] as const;

/** The classes by which the theme draws one square of a board. `last` is the cell of the latest shot. */
export function classesOf(square: Square, rows: readonly (readonly Square[])[], last: Cell | undefined): string {
  const { row, col, ship, shot = "open" } = square;
  const marks = last && isSameCell(last, square) ? `${shot} last` : shot;
  if (ship === undefined) return `square ${marks}`;
  const joined = SIDES.filter(([, down, right]) => rows[row + down]?.[col + right]?.ship === ship);
  return ["square ship", ...joined.map(([side]) => side), marks].join(" ");
}
