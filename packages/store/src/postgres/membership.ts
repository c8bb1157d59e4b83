import { hashSecret, makeSecret } from "@battleship/hub";
import type { Endpoint } from "@battleship/sockets";
import type pg from "pg";
import { type Database, inTransaction, leavesConnectionWhole, SILENCE_MS } from "./connecting.ts";
import { PostgresJournal } from "./journal.ts";
import { fileLeftInLog } from "./left-in-log.ts";
import { GATEWAY_LOCKS, LOCKS, migrateSchema } from "./schema.ts";
import { Session } from "./session.ts";

/** One of a site's gateways. The endpoint is its inner port. */
export interface Member extends Endpoint {
  readonly id: number;
  /** Whether its session is there. */
  readonly isLive: boolean;
  readonly isDraining: boolean;
  readonly fixesToken: boolean;
  readonly settings: Readonly<Record<string, string>>;
}

/** The site, as the database had it at one moment. */
export interface Survey {
  readonly members: readonly Member[];
  /** By shard. */
  readonly owners: readonly (number | null)[];
  readonly epochs: readonly number[];
  readonly tokenHash: string;
  /** Null if a gateway's flag fixes it. */
  readonly token: string | null;
  /** For how long the database has been running. */
  readonly uptimeMs: number;
}

export const LIVE_IDS = `ARRAY(SELECT objid::int FROM ${GATEWAY_LOCKS})`;

const SQL = {
  survey: `SELECT token, token_hash AS "tokenHash",
      extract(epoch FROM now() - pg_postmaster_start_time())::float8 * 1000 AS "uptimeMs",
      ARRAY(SELECT owner FROM battleship.shards ORDER BY shard) AS owners,
      ARRAY(SELECT epoch FROM battleship.shards ORDER BY shard) AS epochs,
      (SELECT json_agg(member ORDER BY id) FROM (
        SELECT id, host, port, settings, draining AS "isDraining", fixes_token AS "fixesToken", id = ANY (${LIVE_IDS}) AS "isLive"
        FROM battleship.gateways) AS member) AS members
    FROM battleship.site`,
  forgetGone: `WITH gone AS (DELETE FROM battleship.gateways WHERE id <> ALL (${LIVE_IDS})
      AND NOT EXISTS (SELECT FROM battleship.shards WHERE owner = id) RETURNING id)
    DELETE FROM battleship.log WHERE gateway = ANY (ARRAY(TABLE gone))`,
  join: "INSERT INTO battleship.gateways (host, port, fixes_token, settings) VALUES ($1, $2, $3, $4) RETURNING id",
  setToken: "UPDATE battleship.site SET token = $1, token_hash = $2",
  isTokenOpen: `token IS NULL AND NOT EXISTS (SELECT FROM battleship.gateways WHERE fixes_token AND id = ANY (${LIVE_IDS}))`,
  lock: `SELECT shard FROM unnest($1::int[]) AS shard WHERE pg_try_advisory_lock(${LOCKS.shard}, shard)`,
  own: "UPDATE battleship.shards SET epoch = epoch + 1, owner = $1 WHERE shard = ANY ($2) RETURNING shard, epoch",
  disown: "UPDATE battleship.shards SET owner = NULL WHERE owner = $1 AND shard = ANY ($2)",
  unlock: `SELECT pg_advisory_unlock(${LOCKS.shard}, shard) FROM unnest($1::int[]) AS shard`,
  drain: "UPDATE battleship.gateways SET draining = true WHERE id = $1",
  // No idle timeout ends a session whose gateway froze in the middle of sending a statement.
  endStuck: `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE usename = current_user AND state = 'active' AND wait_event = 'ClientRead'
      AND state_change < now() - interval '${SILENCE_MS} ms' AND pid = ANY (ARRAY(SELECT pid FROM ${GATEWAY_LOCKS}))`,
};

/** A gateway's place in a site: its row, its shards, and its view of the others. */
export class Membership {
  readonly session: Session;
  readonly journal: PostgresJournal;
  /** Known only to the site's gateways. */
  readonly secret: string;

  /** Its errors are one line that names the cause. */
  static async join(
    database: Database,
    innerPort: Endpoint,
    fixedToken?: string,
    settings: Member["settings"] = {},
  ): Promise<Membership> {
    let client: pg.Client | undefined;
    try {
      client = await database.connect();
      await migrateSchema(client);
      // Until the new row is locked it would look like that of a gateway that has gone.
      await client.query("SELECT pg_advisory_lock($1, 0)", [LOCKS.schema]);
      await client.query(SQL.forgetGone);
      const joined = await client.query<{ id: number }>(SQL.join, [
        innerPort.host,
        innerPort.port,
        fixedToken !== undefined,
        JSON.stringify(settings),
      ]);
      const session = await Session.open(database, client, joined.rows[0]?.id ?? 0);
      const made = makeSecret();
      if (fixedToken !== undefined) await client.query(SQL.setToken, [null, hashSecret(fixedToken)]);
      else await client.query(`${SQL.setToken} WHERE ${SQL.isTokenOpen}`, [made, hashSecret(made)]);
      await client.query("SELECT pg_advisory_unlock($1, 0)", [LOCKS.schema]);
      const site = await client.query<{ secret: string }>("SELECT secret FROM battleship.site");
      return new Membership(session, new PostgresJournal(database, session), site.rows[0]?.secret ?? makeSecret());
    } catch (error) {
      void client?.end();
      throw database.explain(error);
    }
  }

  private constructor(session: Session, journal: PostgresJournal, secret: string) {
    this.session = session;
    this.journal = journal;
    this.secret = secret;
  }

  /** This is the heartbeat too. */
  async survey(): Promise<Survey> {
    const { rows } = await this.session.run((client) => client.query<Survey>({ name: "survey", text: SQL.survey }));
    if (rows[0]) return rows[0];
    throw new Error("the table battleship.site is empty");
  }

  /** Gives those of these shards that nobody else had locked. What a lost owner left in its log is filed first. */
  take(shards: readonly number[]): Promise<number[]> {
    const { id, held } = this.session;
    return this.session.run(async (client) => {
      const locked = (await client.query<{ shard: number }>(SQL.lock, [shards])).rows.map(({ shard }) => shard);
      if (locked.length === 0) return [];
      const owning = inTransaction(client, async () => {
        await fileLeftInLog(client, locked);
        return client.query<{ shard: number; epoch: number }>(SQL.own, [id, locked]);
      });
      const { rows } = await owning.catch(async (error) => {
        // Locks are not rolled back, and one that was taken twice would outlast its release.
        if (leavesConnectionWhole(error)) await client.query("ROLLBACK").then(() => client.query(SQL.unlock, [locked]));
        throw error;
      });
      for (const { shard, epoch } of rows) held.set(shard, epoch);
      return rows.map(({ shard }) => shard);
    });
  }

  async release(shards: readonly number[]): Promise<void> {
    const { id, held } = this.session;
    await this.journal.fileShards(shards);
    await this.session.run(async (client) => {
      for (const shard of shards) held.delete(shard);
      await client.query(SQL.disown, [id, shards]);
      await client.query(SQL.unlock, [shards]);
    });
  }

  async markDraining(): Promise<void> {
    await this.session.run((client) => client.query(SQL.drain, [this.session.id]));
  }

  async setToken(token: string): Promise<void> {
    await this.session.run((client) => client.query(SQL.setToken, [token, hashSecret(token)]));
  }

  async endStuckSessions(): Promise<void> {
    await this.session.run((client) => client.query(SQL.endStuck));
  }

  close(): void {
    this.session.close();
    this.journal.close();
  }
}
