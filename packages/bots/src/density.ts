import { type Board, type Cell, fleetCells, MARK, type Random } from "@battleship/core";
import { agreeingWithSinks, surveyBerths } from "./berths.ts";
import { chartOf } from "./chart.ts";
import { EDGE_ODDS } from "./edges.ts";
import { estimateScores } from "./estimate.ts";
import { bestOpenCell } from "./pick.ts";
import { posteriorOf } from "./posterior.ts";
import { searchScores } from "./search.ts";

/** Board cells times fleet cells, which bounds the cost of listing berths. The classic fleet on 20×20 is 6,800. */
const SURVEY_BUDGET = 7_000;
/** Each kind of ship also costs a few passes over the board, however short it is. */
const MOST_CELLS = 1_000;
const SURE = 0.9999;

/** Fires where a ship is likely to lie, and where a miss leaves the least to search. */
export function density(board: Board, random: Random): Cell {
  return bestOpenCell(board, jointScores(board) ?? estimateScores(chartOf(board)), random);
}

/**
 * Scores the cells by placing all the ships together. Returns undefined if the board is too large, if its hits have too
 * many explanations, or if they have none.
 */
function jointScores(board: Board): Float64Array | undefined {
  const cells = board.marks.length;
  if (cells > MOST_CELLS || cells * fleetCells(board.rules) > SURVEY_BUDGET) return undefined;
  const { kinds, struck } = surveyBerths(board);
  // If no fleet explains the sinks, the hits and misses may still be true.
  const posterior =
    posteriorOf(board, kinds, agreeingWithSinks(board, struck), EDGE_ODDS) ??
    posteriorOf(board, kinds, struck, EDGE_ODDS);
  if (!posterior) return undefined;
  // A certain hit has to be fired at some time, and firing it now gives its information soonest.
  if (posterior.struck.some((chance, index) => chance > SURE && board.marks[index] === MARK.open))
    return posterior.struck;

  const scores = searchScores(board.rules, kinds, posterior);
  // Even a miss beside a hit helps the search for other ships. Dividing by the root of the best score scales the search
  // up, so that it counts for more than its small chance of a hit.
  const scale = Math.sqrt(scores.reduce((best, score) => Math.max(best, score), 0)) || 1;
  return scores.map((score, index) => score / scale + (posterior.struck[index] ?? 0));
}
