import type { Placement } from "@battleship/core";

/** Only legal placements come here, so this holds at most two for each cell of the largest board. */
const KNOWN = new Map<number, Placement>();

/** Gives one object for all equal placements, so that thousands of fleets cost little memory. */
export function sharedPlacement(placement: Placement): Placement {
  const key = (placement.row << 16) | (placement.col << 1) | Number(placement.vertical);
  if (!KNOWN.has(key)) KNOWN.set(key, placement);
  return KNOWN.get(key) ?? placement;
}
