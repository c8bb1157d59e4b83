import { makeSecret, SHARDS, shardOf } from "@battleship/hub";

/** Where gateways share a site, a token ends in its room's shard, so that each knows without a query where a shot goes. */
export function makeToken(room: string, isShared: boolean): string {
  return isShared ? `${makeSecret()}~${shardOf(room)}` : makeSecret();
}

export function shardOfToken(token: string): number | undefined {
  const digits = /~(\d{1,3})$/.exec(token)?.[1];
  return digits !== undefined && Number(digits) < SHARDS ? Number(digits) : undefined;
}
