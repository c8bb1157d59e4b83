import type { MatchEvent } from "@battleship/core";
import { ALL_SHARDS, type Batch, type Changes, type Edit, hashSecret } from "@battleship/hub";
import { causeOf } from "@battleship/sockets";
import type { SqliteJournal } from "../journal.ts";
import { type Database, inTransaction, type Queryable } from "./connecting.ts";
import { LIVE_IDS } from "./membership.ts";
import { LOCKS, migrateSchema } from "./schema.ts";
import { write } from "./writing.ts";

/** So many events, or seats, go in one statement. */
const CHUNK = 5000;

export interface Copied {
  readonly matches: number;
  readonly rooms: number;
  readonly tournaments: number;
}

/** Copies a whole journal into a site that has no history yet. It is one transaction, so a failure leaves nothing behind. */
export async function copyJournal(from: SqliteJournal, adminToken: string | undefined, to: Database): Promise<Copied> {
  const client = await to.connect({ query_timeout: 0 }).catch((error) => Promise.reject(to.explain(error)));
  try {
    // Reading a long history can take a while between two statements.
    await client.query("SET idle_in_transaction_session_timeout = 0");
    await migrateSchema(client);
    return await inTransaction(client, async () => {
      await claimEmptySite(client);
      if (adminToken)
        await client.query("UPDATE battleship.site SET token = $1, token_hash = $2", [
          adminToken,
          hashSecret(adminToken),
        ]);
      return copy(from, ({ matches = [], batches = [], seats = [], edits = [] }) => {
        const filing = { pages: batches, trimBefore: undefined };
        return write(client, { gateway: 0, number: 0, logged: [], filing, matches, seats, edits });
      });
    });
  } catch (error) {
    throw new Error(`cannot copy the journal into ${to.name}: ${causeOf(error)}`);
  } finally {
    await client.end();
  }
}

async function claimEmptySite(client: Queryable): Promise<void> {
  // A gateway that starts meanwhile can take no shard, and so reads them only once they are whole.
  const { rows } = await client.query<{ isUnused: boolean }>(
    `SELECT bool_and(pg_try_advisory_xact_lock($1, shard)) AND ${LIVE_IDS} = '{}' AS "isUnused" FROM unnest($2::int[]) AS shard`,
    [LOCKS.shard, ALL_SHARDS],
  );
  if (!rows[0]?.isUnused) throw new Error("gateways are running on it; stop them first");
  const tables = ["matches", "seats", "rooms", "tournaments"].map(
    (table) => `(SELECT FROM battleship.${table} LIMIT 1)`,
  );
  const { rowCount } = await client.query(tables.join(" UNION ALL "));
  if (rowCount)
    throw new Error(
      "it has matches, seats, rooms or tournaments already, perhaps from an earlier migrate. Nothing was copied",
    );
}

async function copy(from: SqliteJournal, put: (changes: Partial<Changes>) => Promise<void>): Promise<Copied> {
  let matches = 0;
  const records: Changes["matches"][number][] = [];
  const batches: Batch[] = [];
  let events = 0;
  for (const record of from.allMatches()) {
    matches++;
    records.push(record);
    for (let page: readonly MatchEvent[], after = 0; ; after += page.length) {
      page = await from.events(record.summary.id, after);
      if (page.length === 0) break;
      batches.push(page);
      // A page of chat has few events, but is large.
      events += Math.max(page.length, CHUNK / 100);
    }
    if (events < CHUNK) continue;
    await put({ matches: records.splice(0), batches: batches.splice(0) });
    events = 0;
  }
  await put({ matches: records, batches });

  const seats: Changes["seats"][number][] = [];
  for (const seat of from.allSeats()) if (seats.push(seat) === CHUNK) await put({ seats: seats.splice(0) });
  const rooms = (await from.rooms()).map((spec): Edit => ({ type: "room", name: spec.name, spec }));
  await put({ seats, edits: rooms });

  const tournaments = await from.tournaments();
  for (const summary of tournaments) {
    for await (const page of from.tournamentEvents(summary.id)) {
      // One row for each event, since pages are read back by their number of rows.
      await put({ edits: page.map((event) => ({ type: "tournament", summary, events: [event] })) });
    }
  }
  return { matches, rooms: rooms.length, tournaments: tournaments.length };
}
