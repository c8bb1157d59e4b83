import {
  type Board,
  type Cell,
  type Fleet,
  isSameCell,
  markOf,
  type Square,
  shipName,
  squaresOf,
} from "@battleship/core";
import type { ComponentChild, VNode } from "preact";

export interface GridProps {
  readonly label: string;
  readonly board: Board;
  readonly fleet?: Fleet | null | undefined;
  /** The latest shot, or one on its way. */
  readonly last?: Cell | undefined;
  readonly chosenShip?: number;
  /** Puts each drawn square inside a control. */
  readonly wrap?: (square: Square, words: string, drawn: VNode) => ComponentChild;
}

/** Past this many rows or columns, labels and gaps would crowd out the cells. */
const LARGE = 20;

/** One board. Hits and misses differ in shape and in text as well as in colour. */
export function Grid({ label, board, fleet, last, chosenShip, wrap }: GridProps): VNode {
  const { rules } = board;
  const rows = squaresOf(board, fleet);

  function draw(square: Square): VNode {
    const { row, col, ship, shot } = square;
    const isSameShip = (down: number, right: number): boolean => rows[row + down]?.[col + right]?.ship === ship;
    const hull =
      ship === undefined
        ? {}
        : {
            ship: true,
            chosen: ship === chosenShip,
            n: isSameShip(-1, 0),
            e: isSameShip(0, 1),
            s: isSameShip(1, 0),
            w: isSameShip(0, -1),
          };
    const classes = Object.entries({
      square: true,
      ...hull,
      [shot ?? "open"]: true,
      last: last && isSameCell(last, square),
    });
    const content = [ship !== undefined && shipName(rules, ship), shot].filter(Boolean).join(", ");
    const words = `x ${col}, y ${row}${content && `: ${content}`}`;
    const drawn = (
      <span class={classes.flatMap(([name, on]) => (on ? name : [])).join(" ")}>{markOf(rules, square)}</span>
    );
    return wrap ? <td>{wrap(square, words, drawn)}</td> : <td title={content ? words : undefined}>{drawn}</td>;
  }

  return (
    <table class={Math.max(rules.rows, rules.cols) > LARGE ? "grid large" : "grid"} aria-label={label}>
      <thead>
        <tr>
          <td />
          {rows[0]?.map(({ col }) => (
            <th key={col} scope="col">
              {col}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((squares, row) => (
          <tr key={row}>
            <th scope="row">{row}</th>
            {squares.map(draw)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
