import { squaresOf } from "@battleship/core";
import type { VNode } from "preact";
import type { GridProps } from "./grid.tsx";
import { classesOf } from "./square-classes.ts";

/**
 * A small picture of a board, with no labels. Only its shots and ships are elements, and the water is a background,
 * because a browser is slow to lay out a dozen `Grid` tables that change several times a second.
 */
export function Thumbnail({ board, fleet, last }: Pick<GridProps, "board" | "fleet" | "last">): VNode {
  const rows = squaresOf(board, fleet);
  const marked = rows.flat().filter(({ ship, shot }) => shot || ship !== undefined);
  return (
    <div class="thumbnail" aria-hidden="true" style={{ "--rows": board.rules.rows, "--cols": board.rules.cols }}>
      {marked.map((square) => (
        <span
          key={`${square.row} ${square.col}`}
          class={classesOf(square, rows, last)}
          style={{ left: `${(100 * square.col) / board.rules.cols}%`, top: `${(100 * square.row) / rows.length}%` }}
        />
      ))}
    </div>
  );
}
