// Which shards a gateway should take or give up. Each gateway works that out for itself from the same survey. If two
// try to take one shard, the one that gets its lock in the database has it.
import { ALL_SHARDS, MOVE_COSTS, type MoveCost, SHARDS } from "@battleship/hub";
import type { Overview } from "./overview.ts";

/** If a shard has had no owner for this long, any gateway takes it, even one that has its fair share already. */
const NEGLECT_MS = 1500;

/** The gateway for which the plan is made. */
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
  // The database says that this gateway took these, but the connection broke before it heard so.
  const dropped = ALL_SHARDS.filter((shard) => survey.owners[shard] === id && !held.has(shard));
  if (isDraining) return dropped;
  const takers = takersOf(overview);
  const free = [...orphans.keys()];
  // Each gateway starts at another place in the list, so that they seldom try for the same shard.
  const start = Math.floor((free.length * Math.max(0, takers.indexOf(id))) / Math.max(1, takers.length));
  const share = [...free.slice(start), ...free.slice(0, start)].slice(0, Math.max(0, fairShare(takers) - held.size));
  const neglected = free.filter((shard) => (orphans.get(shard) ?? 0) >= NEGLECT_MS);
  return [...new Set([...dropped, ...share, ...neglected])];
}

/** It never gives up a shard if that would abort a match. Unless it is draining, it closes no TCP connection either. */
export function shardsToRelease(overview: Overview, { id, held, isDraining, costsOfMoving }: Holder): number[] {
  const takers = takersOf(overview);
  const surplus = isDraining ? held.size : held.size - fairShare(takers);
  if (surplus <= 0 || !takers.some((taker) => taker !== id)) return [];
  // Give up no more until the others have taken the shards that are free already.
  if (!isDraining && overview.orphans.size > 0) return [];
  const costs = costsOfMoving();
  const rank = (cost: MoveCost | undefined): number => (cost ? MOVE_COSTS.indexOf(cost) : -1);
  const most = rank(isDraining ? "a connection" : "a retry");
  const movable = [...held].filter((shard) => rank(costs.get(shard)) <= most);
  return movable.sort((a, b) => rank(costs.get(a)) - rank(costs.get(b))).slice(0, surplus);
}
