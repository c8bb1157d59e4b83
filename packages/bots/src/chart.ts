import { type Board, indexOfCell, MARK, type Shot, type Size } from "@battleship/core";
import type { Line } from "./lines.ts";

/** A board with the sunk ships taken off it, for the quick strategies. */
export interface Chart extends Size {
  /**
   * Like the board's marks, but sunk ships are not shown as hits, so every hit here belongs to a ship that is afloat.
   */
  readonly marks: Uint8Array;
  /** The lengths of the ships afloat, longest first. */
  readonly afloat: number[];
}

/** Makes one guess at where each sunk ship lay. A sink that no ship explains stays a hit. */
export function chartOf({ rules, shots }: Board): Chart {
  const { rows, cols, ships } = rules;
  const chart = { rows, cols, marks: new Uint8Array(rows * cols), afloat: ships.toSorted((a, b) => b - a) };
  for (const shot of shots) {
    chart.marks[indexOfCell(rules, shot)] = shot.result === "miss" ? MARK.miss : MARK.hit;
    if (shot.result === "sunk") clearWreck(chart, shot, shot.ship === undefined ? undefined : ships[shot.ship]);
  }
  return chart;
}

function clearWreck(chart: Chart, shot: Shot, named: number | undefined): void {
  const index = indexOfCell(chart, shot);
  const across = hitsThrough(chart, index, 1, shot.col, chart.cols);
  const down = hitsThrough(chart, index, chart.cols, shot.row, chart.rows);
  const [shorter, longer] = across.length < down.length ? [across, down] : [down, across];
  const ship = chart.afloat.findIndex((length) => length <= longer.length && length === (named ?? length));
  if (ship < 0) return;
  const [length = 0] = chart.afloat.splice(ship, 1);
  const { start, step } = shorter.length === length ? shorter : longer;
  // A sinking shot is usually at one end of its ship.
  const first = Math.max(start, index - (length - 1) * step);
  for (let part = 0; part < length; part++) chart.marks[first + part * step] = MARK.miss;
  // If the ship was not named, our guess may be too long and its far end may belong to a neighbour. So that cell stays
  // available to other ships.
  const farEnd = first === index ? first + (length - 1) * step : first;
  if (named === undefined && farEnd !== index) chart.marks[farEnd] = MARK.open;
}

/** The unbroken line of hits through a cell. The cell is at position `place` in a row or column of `side` cells. */
function hitsThrough({ marks }: Chart, index: number, step: number, place: number, side: number): Line {
  let before = 0;
  let after = 0;
  while (before < place && marks[index - (before + 1) * step] === MARK.hit) before++;
  while (place + after + 1 < side && marks[index + (after + 1) * step] === MARK.hit) after++;
  return { start: index - before * step, step, length: before + 1 + after };
}

/** For a cell of a lane, how many hits adjoin it in an unbroken line, on both sides together. */
export function hitsBeside({ marks }: Chart, { start, step, length }: Line, place: number): number {
  let before = place;
  let after = place;
  while (before > 0 && marks[start + (before - 1) * step] === MARK.hit) before--;
  while (after + 1 < length && marks[start + (after + 1) * step] === MARK.hit) after++;
  return after - before;
}
