import { MARK } from "@battleship/core";
import { type Chart, hitsBeside } from "./chart.ts";
import { isOnLattice, type Line, lanesOf } from "./lines.ts";

/** A search finds the shortest ship soonest on one set of diagonals, so the other cells count for less. */
const OFF_LATTICE = 2 / 3;
/** Hits that no ship afloat explains are followed up only when nothing else is left. */
const LAST_RESORT = 1e-12;

/**
 * Scores each open cell by the ships that could lie over it, each ship taken alone, and puts cells that
 * extend a line of hits first. The cost is linear in the cells, whatever the fleet, and no board defeats it.
 */
export function estimateScores(chart: Chart): Float64Array {
  const { marks, afloat } = chart;
  const lanes = lanesOf(chart, marks);
  const upTo = weightsUpTo(chart, lanes);
  const shortest = afloat.at(-1) ?? 1;
  const scores = new Float64Array(marks.length);
  for (const lane of lanes) {
    const { start, step, length } = lane;
    // `cover` is at most 1 for each ship afloat, so with this weight one more hit in line always outweighs it.
    const pull = upTo[length] ? afloat.length : LAST_RESORT;
    let cover = 0;
    for (let place = 0; place < length; place++) {
      // Gain the ships that start here and lose those that ended on the cell before.
      cover += (upTo[length - place] ?? 0) - (upTo[place] ?? 0);
      const index = start + place * step;
      if (marks[index] !== MARK.open) continue;
      const lead = pull * hitsBeside(chart, lane, place) ** 2;
      scores[index] = (scores[index] ?? 0) + lead + (isOnLattice(chart, index, shortest) ? cover : cover * OFF_LATTICE);
    }
  }
  return scores;
}

/** For each length n, the sum over all ships no longer than n of the chance that the ship lies in one given place. */
function weightsUpTo({ rows, cols, afloat }: Chart, lanes: readonly Line[]): Float64Array {
  const side = Math.max(rows, cols);
  const lanesOfLength = new Float64Array(side + 1);
  for (const { length } of lanes) lanesOfLength[length] = (lanesOfLength[length] ?? 0) + 1;
  const placements = new Float64Array(side + 2);
  for (let length = side, longEnough = 0; length > 0; length--) {
    longEnough += lanesOfLength[length] ?? 0;
    placements[length] = (placements[length + 1] ?? 0) + longEnough;
  }
  const weights = new Float64Array(side + 1);
  for (const length of afloat) {
    const count = placements[length];
    if (count) weights[length] = (weights[length] ?? 0) + 1 / count;
  }
  let sum = 0;
  return weights.map((weight) => {
    sum += weight;
    return sum;
  });
}
