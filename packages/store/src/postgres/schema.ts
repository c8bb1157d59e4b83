import { makeSecret, SHARDS } from "@battleship/hub";
import { inTransaction, type Queryable } from "./connecting.ts";

/** The first key of each advisory lock. They are "BSH" and a digit, to stay clear of other programs' locks. */
export const LOCKS = { schema: 0x42534830, shard: 0x42534831, gateway: 0x42534832 } as const;

/** To follow `FROM`: one row for each gateway that is connected to this database. */
export const GATEWAY_LOCKS = `pg_locks WHERE locktype = 'advisory' AND granted AND classid = ${LOCKS.gateway} AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;

/** Step n takes the schema from version n to version n + 1. A released step never changes. */
const MIGRATIONS: readonly string[] = [
  // Users' text is stored only inside JSON, as text: PostgreSQL has no NUL, and jsonb has no lone surrogate.
  `CREATE SCHEMA IF NOT EXISTS battleship;
  SET LOCAL search_path = battleship;

  -- One row. The token is null where a gateway's flag fixes it.
  CREATE TABLE site (version integer NOT NULL, secret text NOT NULL, token text, token_hash text);

  CREATE TABLE gateways (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    host text NOT NULL,
    port integer NOT NULL,
    fixes_token boolean NOT NULL,
    -- A hash of each setting that all gateways must share.
    settings json NOT NULL,
    draining boolean NOT NULL DEFAULT false,
    -- The number of its last commit, by which it finds out whether one whose answer was lost was made.
    commits bigint NOT NULL DEFAULT 0
  ) WITH (fillfactor = 10);

  -- The owner is who took it last and did not give it up. Only the lock says whether that one may still write.
  CREATE TABLE shards (shard integer PRIMARY KEY, epoch integer NOT NULL DEFAULT 0, owner integer);
  INSERT INTO shards SELECT generate_series(0, ${SHARDS - 1});

  CREATE TABLE matches (
    n bigint GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" PRIMARY KEY,
    room text COLLATE "C" NOT NULL,
    shard integer NOT NULL,
    ended_at bigint,
    record text NOT NULL
  );
  CREATE INDEX ON matches (room, n);
  CREATE INDEX ON matches (shard, room, n) WHERE ended_at IS NULL;
  CREATE INDEX ON matches (ended_at) WHERE ended_at IS NOT NULL;

  -- Consecutive events of one match, packed as in SQLite.
  CREATE TABLE events (match text COLLATE "C", last_seq integer, events text NOT NULL, PRIMARY KEY (match, last_seq));

  CREATE TABLE seats (
    n bigint GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" PRIMARY KEY,
    match text COLLATE "C",
    shard integer NOT NULL,
    active boolean NOT NULL,
    record text NOT NULL
  );
  CREATE INDEX ON seats (match);
  CREATE INDEX ON seats (shard) WHERE active;

  CREATE TABLE rooms (n bigint GENERATED ALWAYS AS IDENTITY, name text PRIMARY KEY, record text NOT NULL);
  CREATE TABLE tournaments (n bigint GENERATED ALWAYS AS IDENTITY, id text PRIMARY KEY, record text NOT NULL);
  CREATE TABLE tournament_log (
    tournament text COLLATE "C",
    n bigint GENERATED ALWAYS AS IDENTITY,
    events text NOT NULL,
    PRIMARY KEY (tournament, n)
  );
  CREATE TABLE entry_codes (hash text PRIMARY KEY, tournament text NOT NULL);`,

  `-- One row for each commit of a gateway, with the shots that are not in battleship.events yet, packed as in SQLite.
  CREATE TABLE battleship.log (gateway integer, n bigint, batches text NOT NULL, PRIMARY KEY (gateway, n))
    WITH (toast_tuple_target = 8160);
  -- A row lives for seconds, so compressing it would only cost time.
  ALTER TABLE battleship.log ALTER batches SET STORAGE EXTERNAL;
  CREATE INDEX ON battleship.matches (room, ended_at, n) WHERE ended_at IS NOT NULL;`,
];

/** Brings the schema up to date, or refuses a newer one untouched. Gateways that start together take turns. */
export function migrateSchema(client: Queryable): Promise<void> {
  return inTransaction(client, async () => {
    await client.query("SELECT pg_advisory_xact_lock($1, 0)", [LOCKS.schema]);
    const found = await client.query("SELECT FROM pg_tables WHERE schemaname = 'battleship' AND tablename = 'site'");
    const site = found.rowCount
      ? await client.query<{ version: number }>("SELECT version FROM battleship.site")
      : undefined;
    const version = site?.rows[0]?.version ?? 0;
    if (version > MIGRATIONS.length) {
      throw new Error(
        `its schema has version ${version}, newer than this gateway's ${MIGRATIONS.length}. Upgrade the gateway`,
      );
    }
    if (version < MIGRATIONS.length && (await client.query(`SELECT FROM ${GATEWAY_LOCKS}`)).rowCount) {
      // An older gateway would go on beside us, and overlook what we write to tables that it does not know.
      throw new Error(
        "its schema must be upgraded, but older gateways are using it. Stop them all, then start this one",
      );
    }
    for (const step of MIGRATIONS.slice(version)) await client.query(step);
    if (version === 0) await client.query("INSERT INTO battleship.site VALUES (0, $1)", [makeSecret()]);
    if (version < MIGRATIONS.length) await client.query("UPDATE battleship.site SET version = $1", [MIGRATIONS.length]);
  });
}
