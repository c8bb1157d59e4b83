import type { MatchEvent } from "@battleship/core";
import { type Packed, unpack } from "../packing.ts";
import { Tails } from "../tails.ts";
import type { Queryable } from "./connecting.ts";
import { writePages } from "./writing.ts";

const LIVE_MATCHES = `SELECT id, (SELECT max(last_seq) FROM battleship.events WHERE match = id) AS filed
  FROM battleship.matches WHERE ended_at IS NULL AND shard = ANY ($1)`;
const OWNERS_LOGS = `SELECT batches FROM battleship.log
  WHERE gateway = ANY (ARRAY(SELECT owner FROM battleship.shards WHERE shard = ANY ($1))) ORDER BY gateway, n`;

/**
 * Files the shots of these shards that are only in their owner's log, and gives the ids of their live matches.
 * Call it with the shards locked, and before their owner is changed, since only that says whose log has the shots.
 * Calling it twice does no harm.
 */
export async function fileLeftInLog(client: Queryable, shards: readonly number[]): Promise<string[]> {
  const live = await client.query<{ id: string; filed: number | null }>(LIVE_MATCHES, [shards]);
  if (live.rows.length === 0) return [];
  const filedUpTo = new Map(live.rows.map(({ id, filed }) => [id, filed ?? 0]));
  const isUnfiled = ({ match, seq }: MatchEvent): boolean => seq > (filedUpTo.get(match) ?? Number.POSITIVE_INFINITY);
  const tails = new Tails(() => false);
  const log = await client.query<{ batches: string }>(OWNERS_LOGS, [shards]);
  for (const [row, { batches }] of log.rows.entries()) {
    const packed: Packed[] = JSON.parse(batches);
    for (const batch of packed) if (filedUpTo.has(batch[0])) tails.remember(row, unpack(batch).filter(isUnfiled));
  }
  await writePages(client, tails.takeAll());
  return [...filedUpTo.keys()];
}
