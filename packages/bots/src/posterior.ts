import { type Board, indexOfCell } from "@battleship/core";
import type { Kind, StruckBerth } from "./berths.ts";
import { addAlong, sumAlong } from "./lines.ts";

/** The most cells and berths to visit for one shot, so that a large cluster of hits cannot hold up the caller. */
const WORK_BUDGET = 30_000;

export interface Posterior {
  /** For each cell, the chance that a ship which has been hit lies over it. */
  readonly struck: Float64Array;
  /** For each kind, the expected number of its ships that have not been hit. */
  readonly unfound: readonly number[];
  /** The chance that the opponent is an edge player. */
  readonly edgeChance: number;
}

interface Candidate {
  readonly berth: StruckBerth;
  /** For each kind, the share of its clear berths that this one leaves free. Worked out when first needed. */
  spares: number[] | undefined;
  fleets: number;
}

/**
 * Goes through every way to lay ships over all the hits without overlap, and weighs each by the number
 * of ways to put the other ships in clear berths. Those are counted as if they could overlap one another.
 * An edge player adds weight to the ways that it likes, by `edgeOdds`, its odds before the first shot.
 * Gives nothing if no way exists, or if there are too many to go through.
 */
export function posteriorOf(
  board: Board,
  kinds: readonly Kind[],
  berths: readonly StruckBerth[],
  edgeOdds: number,
): Posterior | undefined {
  const candidates = berths.map((berth): Candidate => ({ berth, spares: undefined, fleets: 0 }));
  const hits = candidatesByHit(board, candidates);
  const taken = new Float64Array(board.marks.length);
  const unlaid = kinds.map((kind) => kind.ships);
  const unfound = kinds.map(() => 0);
  const laid: Candidate[] = [];
  let edgeFleets = 0;
  let work = 0;

  function countRest(): number {
    let fleets = 1;
    let odds = edgeOdds;
    for (const { berth } of laid) odds *= berth.appeal;
    for (let kind = 0; kind < kinds.length; kind++) {
      const ships = unlaid[kind] ?? 0;
      if (ships === 0) continue;
      let room = kinds[kind]?.clear.length ?? 0;
      for (const candidate of laid) {
        candidate.spares ??= kinds.map((other) => shareSpared(other, candidate.berth));
        room *= candidate.spares[kind] ?? 0;
      }
      for (let ship = 1; ship <= ships; ship++) {
        fleets *= room / ship;
        odds *= kinds[kind]?.appeal ?? 1;
      }
      work += laid.length + ships;
    }
    edgeFleets += fleets * odds;
    fleets *= 1 + odds;
    for (let kind = 0; kind < kinds.length; kind++) unfound[kind] = (unfound[kind] ?? 0) + fleets * (unlaid[kind] ?? 0);
    work += kinds.length;
    return fleets;
  }

  function countFrom(next: number): number {
    const hit = hits[next];
    if (!hit) return countRest();
    work++;
    if (taken[hit.index]) return countFrom(next + 1);
    let total = 0;
    for (const candidate of hit.candidates) {
      if (++work > WORK_BUDGET) break;
      const { berth } = candidate;
      const ships = unlaid[berth.kind];
      if (!ships) continue;
      work += berth.length;
      if (sumAlong(taken, berth) > 0) continue;
      unlaid[berth.kind] = ships - 1;
      addAlong(taken, berth, 1);
      laid.push(candidate);
      const fleets = countFrom(next + 1);
      laid.pop();
      addAlong(taken, berth, -1);
      unlaid[berth.kind] = ships;
      candidate.fleets += fleets;
      total += fleets;
    }
    return total;
  }

  const total = countFrom(0);
  if (total === 0 || work > WORK_BUDGET) return undefined;
  const struck = new Float64Array(board.marks.length);
  for (const { berth, fleets } of candidates) addAlong(struck, berth, fleets / total);
  return { struck, unfound: unfound.map((sum) => sum / total), edgeChance: edgeFleets / total };
}

interface Hit {
  readonly index: number;
  readonly candidates: Candidate[];
}

/** The hits with the fewest candidates come first, so that dead ends show early. */
function candidatesByHit({ rules, shots }: Board, candidates: readonly Candidate[]): Hit[] {
  const hits = new Map<number, Hit>();
  for (const shot of shots) {
    const index = indexOfCell(rules, shot);
    if (shot.result !== "miss") hits.set(index, { index, candidates: [] });
  }
  for (const candidate of candidates) {
    const { start, step, length } = candidate.berth;
    for (let part = 0; part < length; part++) hits.get(start + part * step)?.candidates.push(candidate);
  }
  return [...hits.values()].sort((a, b) => a.candidates.length - b.candidates.length);
}

/** The share of a kind's clear berths that do not overlap this berth. */
function shareSpared({ clear, cover, links }: Kind, berth: StruckBerth): number {
  if (clear.length === 0) return 0;
  // A berth that shares n cells with this one shares n − 1 links, so it is counted once.
  const { start, step, length } = berth;
  const overlapping =
    sumAlong(cover, berth) - sumAlong(step === 1 ? links.across : links.down, { start, step, length: length - 1 });
  return 1 - overlapping / clear.length;
}
