import { type Board, type Cell, type Fleet, markOf, type Square, shipName, squaresOf } from "@battleship/core";
import type { ComponentChild, VNode } from "preact";
import { classesOf } from "./square-classes.ts";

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

/** Past this many rows or columns, a label for each would not fit, and a ship's letters could not be read. */
const LARGE = 15;
const HUGE = 50;

/** One board. Hits and misses differ in shape and in text as well as in colour. */
export function Grid({ label, board, fleet, last, chosenShip, wrap }: GridProps): VNode {
  const { rules } = board;
  const rows = squaresOf(board, fleet);
  const side = Math.max(rules.rows, rules.cols);
  const labelStep = side > HUGE ? 10 : side > LARGE ? 5 : 1;
  const numberOf = (index: number): VNode => (
    <span class={index % labelStep === 0 ? undefined : "unseen"}>{index}</span>
  );

  function draw(square: Square): VNode {
    const { row, col, ship, shot } = square;
    const isChosen = ship !== undefined && ship === chosenShip;
    const content = [ship !== undefined && shipName(rules, ship), shot].filter(Boolean).join(", ");
    const words = `x ${col}, y ${row}${content && `: ${content}`}`;
    const drawn = (
      <span class={`${classesOf(square, rows, last)}${isChosen ? " chosen" : ""}`}>{markOf(rules, square)}</span>
    );
    return wrap ? <td>{wrap(square, words, drawn)}</td> : <td title={content ? words : undefined}>{drawn}</td>;
  }

  return (
    <table class={`grid${side > LARGE ? " large" : ""}${side > HUGE ? " huge" : ""}`} aria-label={label}>
      <thead>
        <tr>
          <td />
          {rows[0]?.map(({ col }) => (
            <th key={col} scope="col">
              {numberOf(col)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((squares, row) => (
          <tr key={row}>
            <th scope="row">{numberOf(row)}</th>
            {squares.map(draw)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
