import type { Placement } from "@battleship/core";

/** Legal placements only, so at most two for each cell of the largest board. */
const KNOWN = new Map<number, Placement>();

/** One object for all equal placements. Fleets then cost little memory, and what a shot reads of them is in cache. */
export function shared(placement: Placement): Placement {
  const key = (placement.row << 16) | (placement.col << 1) | Number(placement.vertical);
  if (!KNOWN.has(key)) KNOWN.set(key, placement);
  return KNOWN.get(key) ?? placement;
}
