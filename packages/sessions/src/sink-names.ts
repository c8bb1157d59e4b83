import { type Board, type Cell, indexOfCell, isHit, type Outcome, placementCells } from "@battleship/core";

/**
 * CSE 132 says that a ship sank but not which one, while a 10×10 client must be told a letter. This guesses the
 * longest ship afloat that fits a line of hits through the cell, leaving out the hits of ships that it has already
 * named. The guess may be wrong where ships touch, but no ship is named twice.
 */
export class SinkNamer {
  readonly #named = new Set<number>();
  readonly #claimed = new Set<number>();

  /** The board already has the sinking shot on it. */
  name(board: Board, cell: Cell): Outcome {
    const { rules } = board;
    const afloat = [...rules.ships.entries()].filter(([ship]) => !this.#named.has(ship)).sort((a, b) => b[1] - a[1]);
    const isUnclaimed = (part: Cell): boolean => isHit(board, part) && !this.#claimed.has(indexOfCell(rules, part));
    const fits = afloat.flatMap(([ship, length]) =>
      linesThrough(cell, length)
        .filter((line) => line.every(isUnclaimed))
        .map((line) => ({ ship, line })),
    );
    // Nothing fits only after an earlier guess took too many hits.
    const { ship, line } = fits[0] ?? { ship: afloat.at(-1)?.[0], line: [cell] };
    if (ship === undefined) return { result: "sunk" };
    this.#named.add(ship);
    for (const part of line) this.#claimed.add(indexOfCell(rules, part));
    return { result: "sunk", ship };
  }
}

/** Those that end at the cell come first, since a sinking shot is usually at one end of its ship. */
function linesThrough({ row, col }: Cell, length: number): Cell[][] {
  const places = new Set([0, length - 1, ...Array(length).keys()]);
  return [...places].flatMap((place) => [
    placementCells({ row, col: col - place, vertical: false }, length),
    placementCells({ row: row - place, col, vertical: true }, length),
  ]);
}
