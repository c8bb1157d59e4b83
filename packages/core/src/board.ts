import { type Cell, indexOfCell, isOnBoard, isSameCell } from "./cell.ts";
import { type Fleet, shipAt, shipCells } from "./fleet.ts";
import { type Refusal, refuse } from "./result.ts";
import { fleetCells, type Rules } from "./rules.ts";

export interface Outcome {
  readonly result: "miss" | "hit" | "sunk";
  /** With `sunk`, if known: an index into `rules.ships`. */
  readonly ship?: number;
}

export interface Shot extends Cell, Outcome {}

export const MARK = { open: 0, miss: 1, hit: 2 } as const;

/** What everyone may know of one board under fire. It never holds the fleet. */
export interface Board {
  readonly rules: Rules;
  /** In the order in which they landed. */
  readonly shots: Shot[];
  /** One `MARK` a cell, row after row. */
  readonly marks: Uint8Array;
  /** Ship cells not yet hit. The fleet is beaten at 0. */
  hitsLeft: number;
}

export function makeBoard(rules: Rules, shots: readonly Shot[] = []): Board {
  const board = emptyBoard(rules, new Uint8Array(rules.rows * rules.cols));
  for (const shot of shots) recordShot(board, shot);
  return board;
}

/** The two empty boards of a match. Their marks are one allocation, since each costs time and memory. */
export function makeBoardPair(rules: Rules): [Board, Board] {
  const cells = rules.rows * rules.cols;
  const marks = new ArrayBuffer(2 * cells);
  return [emptyBoard(rules, new Uint8Array(marks, 0, cells)), emptyBoard(rules, new Uint8Array(marks, cells))];
}

function emptyBoard(rules: Rules, marks: Uint8Array): Board {
  return { rules, shots: [], marks, hitsLeft: fleetCells(rules) };
}

export function recordShot(board: Board, shot: Shot): void {
  board.shots.push(shot);
  board.marks[indexOfCell(board.rules, shot)] = shot.result === "miss" ? MARK.miss : MARK.hit;
  if (shot.result !== "miss") board.hitsLeft--;
}

export function isHit(board: Board, cell: Cell): boolean {
  return isOnBoard(board.rules, cell) && board.marks[indexOfCell(board.rules, cell)] === MARK.hit;
}

export function earlierShot(board: Board, cell: Cell): Shot | undefined {
  return board.shots.find((shot) => isSameCell(shot, cell));
}

export type BadTarget = "off-board" | "repeated";

/** Says why a cell cannot be fired on, if it cannot. */
export function checkTarget({ rules, marks }: Board, cell: Cell): Refusal<BadTarget> | undefined {
  if (!isOnBoard(rules, cell)) {
    return refuse("off-board", `that cell is outside the ${rules.rows}×${rules.cols} board, which counts from 0`);
  }
  if (marks[indexOfCell(rules, cell)] !== MARK.open) return refuse("repeated", "that cell was already fired on");
  return undefined;
}

/** What a shot at an open cell does to this fleet. It changes nothing. */
export function strike(board: Board, fleet: Fleet, cell: Cell): Outcome {
  const ship = shipAt(board.rules, fleet, cell);
  if (ship === undefined) return { result: "miss" };
  const sinks = shipCells(board.rules, fleet, ship).every((part) => isSameCell(part, cell) || isHit(board, part));
  return sinks ? { result: "sunk", ship } : { result: "hit" };
}

/** Strikes an open cell and records the shot, for a board that is kept without a match. */
export function landShot(board: Board, fleet: Fleet, cell: Cell): Shot {
  const shot = { row: cell.row, col: cell.col, ...strike(board, fleet, cell) };
  recordShot(board, shot);
  return shot;
}

/** The ships that no shot has named as sunk. */
export function shipsAfloat({ rules, shots }: Board): number[] {
  const sunk = new Set(shots.map((shot) => shot.ship));
  return [...rules.ships.keys()].filter((ship) => !sunk.has(ship));
}
