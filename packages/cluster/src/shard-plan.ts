// Each gateway works its own part out from the same survey. If two reach for one shard, its lock decides.
import { ALL_SHARDS, MOVE_COSTS, type MoveCost, SHARDS } from "@battleship/hub";
import type { Overview } from "./overview.ts";

/** A shard that has been left alone for this long was meant for a gateway that cannot take it, so anyone does. */
const NEGLECT_MS = 1500;

export interface Holder {
  readonly id: number;
  readonly held: ReadonlySet<number>;
  readonly isDraining: boolean;
  costsOfMoving(): ReadonlyMap<number, MoveCost>;
}

function takersOf({ members }: Overview): number[] {
  return [...members.values()].filter(({ isLive, isDraining }) => isLive && !isDraining).map(({ id }) => id);
}

function fairShare(takers: readonly number[]): number {
  return Math.ceil(SHARDS / Math.max(1, takers.length));
}

export function shardsToTake(overview: Overview, { id, held, isDraining }: Holder): number[] {
  const { orphans, survey } = overview;
  // It took these, but the answer was lost with the connection.
  const dropped = ALL_SHARDS.filter((shard) => survey.owners[shard] === id && !held.has(shard));
  if (isDraining) return dropped;
  const takers = takersOf(overview);
  const free = [...orphans.keys()];
  // Each starts at another place in the list.
  const start = Math.floor((free.length * Math.max(0, takers.indexOf(id))) / Math.max(1, takers.length));
  const share = [...free.slice(start), ...free.slice(0, start)].slice(0, Math.max(0, fairShare(takers) - held.size));
  const neglected = free.filter((shard) => (orphans.get(shard) ?? 0) >= NEGLECT_MS);
  return [...new Set([...dropped, ...share, ...neglected])];
}

/** No move costs a match. One that is only to even the shares out does not cost a connection either. */
export function shardsToRelease(overview: Overview, { id, held, isDraining, costsOfMoving }: Holder): number[] {
  const takers = takersOf(overview);
  const surplus = isDraining ? held.size : held.size - fairShare(takers);
  if (surplus <= 0 || !takers.some((taker) => taker !== id)) return [];
  // While shards lie about, those that were given up before have not been taken.
  if (!isDraining && overview.orphans.size > 0) return [];
  const costs = costsOfMoving();
  const rank = (cost: MoveCost | undefined): number => (cost ? MOVE_COSTS.indexOf(cost) : -1);
  const most = rank(isDraining ? "a connection" : "a retry");
  const movable = [...held].filter((shard) => rank(costs.get(shard)) <= most);
  return movable.sort((a, b) => rank(costs.get(a)) - rank(costs.get(b))).slice(0, surplus);
}
