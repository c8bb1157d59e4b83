import type { Size } from "@battleship/core";
import type { Kind } from "./berths.ts";
import { addAlong, sumAlong } from "./lines.ts";
import type { Posterior } from "./posterior.ts";

/** How much more a kind counts for being slow to find: the game lasts until the last ship is found. */
const URGENCY = 1.5;
/** For each ship not yet found, how much less a berth counts for lying where many others do. */
const CROWDING = 0.15;

/**
 * How firmly the search keeps to one set of diagonals: very firmly for a ship of length 2, and hardly at all above 4.
 */
function diagonalBias(length: number): number {
  return (4 / length) ** 3;
}

/**
 * Scores each cell by what a shot there does to find the ships that have not been hit. It starts from the
 * chance of a hit, and bends it toward shots that leave less to search later.
 */
export function searchScores(size: Size, kinds: readonly Kind[], { unfound, edgeChance }: Posterior): Float64Array {
  const sought = kinds
    .map((kind, index) => ({ kind, ships: unfound[index] ?? 0 }))
    .filter(({ ships }) => ships > 0)
    .map(({ kind, ships }) => ({ kind, ships, shots: kind.clear.length / typicalCover(kind) }));
  const allShips = sought.reduce((sum, { ships }) => sum + ships, 0);
  const slowest = Math.max(...sought.map(({ ships, shots }) => Math.min(1, ships) * shots));
  const scores = new Float64Array(size.rows * size.cols);
  for (const { kind, ships, shots } of sought) {
    const weight = ships * Math.min(1, shots / slowest) ** URGENCY;
    const chances = spreadOut(kind, CROWDING * allShips, edgeChance);
    favourDiagonals(size, kind, chances);
    for (let index = 0; index < scores.length; index++) {
      scores[index] = (scores[index] ?? 0) + weight * (chances[index] ?? 0);
    }
  }
  return scores;
}

/** The mean cover of the cells of a clear berth: how many berths a shot at this kind can expect to rule out. */
function typicalCover({ length, clear, cover }: Kind): number {
  let squares = 0;
  for (const berths of cover) squares += berths * berths;
  return squares / (length * clear.length);
}

/**
 * The chance that a ship of this kind lies over each cell, with berths in open water counting for less.
 * Other ships are likelier to be in their way, and shots at other ships will cross them anyway.
 */
function spreadOut(kind: Kind, crowding: number, edgeChance: number): Float64Array {
  const { length, clear, cover } = kind;
  const rate = crowding / (length * typicalCover(kind));
  const chances = new Float64Array(cover.length);
  let total = 0;
  for (const berth of clear) {
    const prior = 1 - edgeChance + (edgeChance * berth.appeal) / kind.appeal;
    const weight = prior * Math.exp(-rate * sumAlong(cover, berth));
    addAlong(chances, berth, weight);
    total += weight;
  }
  for (let index = 0; index < chances.length; index++) chances[index] = (chances[index] ?? 0) / total;
  return chances;
}

/**
 * A set of every n-th diagonal meets each berth of length n exactly once, so a search that keeps to one set wastes no
 * shots. The best set is the one whose cover is concentrated in the fewest cells. This lowers the chances of the cells
 * in the other sets.
 */
function favourDiagonals({ rows, cols }: Size, { length, cover }: Kind, chances: Float64Array): void {
  const rising = (row: number, col: number): number => (row + col) % length;
  const falling = (row: number, col: number): number => length + ((row + cols - col) % length);
  const merits = new Array<number>(2 * length).fill(0);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const square = (cover[row * cols + col] ?? 0) ** 2;
      merits[rising(row, col)] = (merits[rising(row, col)] ?? 0) + square;
      merits[falling(row, col)] = (merits[falling(row, col)] ?? 0) + square;
    }
  }
  const best = Math.max(...merits);
  const favours = merits.map((merit) => (merit / best) ** diagonalBias(length));
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) {
      const favour = Math.max(favours[rising(row, col)] ?? 0, favours[falling(row, col)] ?? 0);
      chances[row * cols + col] = (chances[row * cols + col] ?? 0) * favour;
    }
  }
}
