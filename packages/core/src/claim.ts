import { type Board, isHit, type Outcome, shipsAfloat } from "./board.ts";
import type { Cell } from "./cell.ts";
import { accept, type Result, refuse } from "./result.ts";
import { fleetCells } from "./rules.ts";

/**
 * Checks what a player's own server says of a shot at a fleet that we cannot see, and gives the part that could be true.
 * Only hits and misses decide the match, so a claimed sink that cannot be right is simply counted as a hit.
 */
export function judgeClaim(board: Board, cell: Cell, claim: Outcome): Result<Outcome, "impossible"> {
  const { rules, shots, hitsLeft } = board;
  if (claim.result === "miss") {
    const openWater = rules.rows * rules.cols - shots.length - hitsLeft;
    return openWater > 0
      ? accept({ result: "miss" })
      : refuse("impossible", "it reported more misses than the board has water");
  }

  const afloat = shipsAfloat(board);
  const line = Math.max(lineThrough(board, cell, 0, 1), lineThrough(board, cell, 1, 0));
  const afloatCells = fleetCells({ ...rules, ships: afloat.map((ship) => rules.ships[ship] ?? 0) });
  const hitsOnAfloat = afloatCells - hitsLeft + 1;
  const possible = afloat.filter((ship) => (rules.ships[ship] ?? 0) <= Math.min(line, hitsOnAfloat));
  const named = claim.ship !== undefined && possible.includes(claim.ship) ? claim.ship : undefined;

  if (hitsLeft === 1) {
    const ship = named ?? (afloat.length === 1 ? possible[0] : undefined);
    return accept(ship === undefined ? { result: "sunk" } : { result: "sunk", ship });
  }
  const isLastShip = shots.filter((shot) => shot.result === "sunk").length + 1 >= rules.ships.length;
  if (claim.result === "hit" || isLastShip) return accept({ result: "hit" });
  if (named !== undefined) return accept({ result: "sunk", ship: named });
  return accept({ result: claim.ship === undefined && possible.length > 0 ? "sunk" : "hit" });
}

/** The length of the unbroken line of hits through a cell, that cell included. */
function lineThrough(board: Board, { row, col }: Cell, down: number, right: number): number {
  let length = 1;
  for (const way of [1, -1]) {
    for (let step = way; isHit(board, { row: row + step * down, col: col + step * right }); step += way) length++;
  }
  return length;
}
