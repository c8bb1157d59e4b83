import { type Board, type Cell, MARK, type Random } from "@battleship/core";
import { chartOf, hitsBeside } from "./chart.ts";
import { lanesOf } from "./lines.ts";
import { bestOpenCell } from "./pick.ts";

/** Extends the longest line of hits. With none, fires at random on one colour of a chequerboard. */
export function hunt(board: Board, random: Random): Cell {
  const chart = chartOf(board);
  const { cols, marks } = chart;
  const scores = new Float64Array(marks.length);
  for (const lane of lanesOf(chart, marks)) {
    for (let place = 0; place < lane.length; place++) {
      const index = lane.start + place * lane.step;
      if (marks[index] !== MARK.open) continue;
      const hits = hitsBeside(chart, lane, place);
      const colour = (Math.floor(index / cols) + (index % cols)) % 2;
      scores[index] = Math.max(scores[index] ?? 0, hits > 0 ? 1 + hits : colour);
    }
  }
  return bestOpenCell(board, scores, random);
}
