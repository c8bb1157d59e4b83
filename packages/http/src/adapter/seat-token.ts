import { makeSecret, SHARDS, shardOf } from "@battleship/hub";

/** With several gateways, a token ends in the number of its room's shard, so any of them can route a shot with no query. */
export function makeToken(room: string, isShared: boolean): string {
  return isShared ? `${makeSecret()}~${shardOf(room)}` : makeSecret();
}

export function shardOfToken(token: string): number | undefined {
  const digits = /~(\d{1,3})$/.exec(token)?.[1];
  return digits !== undefined && Number(digits) < SHARDS ? Number(digits) : undefined;
}
