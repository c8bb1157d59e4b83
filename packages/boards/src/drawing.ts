import { type Board, CLASSIC, type Fleet, makeBoard, markOf, squaresOf } from "@battleship/core";

/** Ten lines of ten characters. */
export function drawGrid(board: Board, fleet?: Fleet | null): string {
  return squaresOf(board, fleet)
    .map((row) => `${row.map((square) => markOf(board.rules, square)).join("")}\n`)
    .join("");
}

/** The board file of a fleet that nobody has fired on. */
export function drawFleet(fleet: Fleet): string {
  return drawGrid(makeBoard(CLASSIC), fleet);
}
