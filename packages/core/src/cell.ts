/** Counted from 0, from the top left. */
export interface Cell {
  readonly row: number;
  readonly col: number;
}

export interface Size {
  readonly rows: number;
  readonly cols: number;
}

export function isOnBoard({ rows, cols }: Size, { row, col }: Cell): boolean {
  return row >= 0 && row < rows && col >= 0 && col < cols;
}

export function isSameCell(a: Cell, b: Cell): boolean {
  return a.row === b.row && a.col === b.col;
}

/** The cell's place in a flat array, row after row. */
export function indexOfCell({ cols }: Size, { row, col }: Cell): number {
  return row * cols + col;
}

export function cellAtIndex({ cols }: Size, index: number): Cell {
  return { row: Math.floor(index / cols), col: index % cols };
}

export function allCells(size: Size): Cell[] {
  return Array.from({ length: size.rows * size.cols }, (_, index) => cellAtIndex(size, index));
}
