import { type Board, type Cell, MARK, type Random } from "@battleship/core";
import { chartOf, hitsBeside } from "./chart.ts";
import { isOnLattice, lanesOf } from "./lines.ts";
import { bestOpenCell } from "./pick.ts";

/** Extends the longest line of hits. With none, fires at random on one colour of a chequerboard. */
export function hunt(board: Board, random: Random): Cell {
  const chart = chartOf(board);
  const { marks } = chart;
  const scores = new Float64Array(marks.length);
  for (const lane of lanesOf(chart, marks)) {
    for (let place = 0; place < lane.length; place++) {
      const index = lane.start + place * lane.step;
      if (marks[index] !== MARK.open) continue;
      const hits = hitsBeside(chart, lane, place);
      scores[index] = Math.max(scores[index] ?? 0, hits > 0 ? 1 + hits : Number(isOnLattice(chart, index, 2)));
    }
  }
  return bestOpenCell(board, scores, random);
}
