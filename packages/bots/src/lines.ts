import { MARK, type Size } from "@battleship/core";

/** Cells in a line: `start`, `start + step` and so on, as indexes into the marks. */
export interface Line {
  readonly start: number;
  readonly step: number;
  readonly length: number;
}

/** Every stretch of a row or column between misses and edges: the places where a ship can lie. */
export function lanesOf({ rows, cols }: Size, marks: Uint8Array): Line[] {
  const lanes: Line[] = [];
  const split = (first: number, step: number, side: number): void => {
    let length = 0;
    for (let place = 0; place <= side; place++) {
      if (place < side && marks[first + place * step] !== MARK.miss) length++;
      else if (length > 0) {
        lanes.push({ start: first + (place - length) * step, step, length });
        length = 0;
      }
    }
  };
  for (let row = 0; row < rows; row++) split(row * cols, 1, cols);
  for (let col = 0; col < cols; col++) split(col, cols, rows);
  return lanes;
}

/** Whether a cell is on every n-th diagonal, which no ship of length n or more can avoid. */
export function isOnLattice({ cols }: Size, index: number, spacing: number): boolean {
  return (Math.floor(index / cols) + (index % cols)) % spacing === 0;
}

export function addAlong(values: Float64Array, { start, step, length }: Line, amount: number): void {
  for (let index = start, left = length; left > 0; index += step, left--) values[index] = (values[index] ?? 0) + amount;
}

export function sumAlong(values: Float64Array, { start, step, length }: Line): number {
  let sum = 0;
  for (let index = start, left = length; left > 0; index += step, left--) sum += values[index] ?? 0;
  return sum;
}
