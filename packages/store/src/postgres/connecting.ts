import { messageOf } from "@battleship/core";
import { causeOf, codeOf } from "@battleship/sockets";
import pg from "pg";

/** PostgreSQL ends a session that is silent for this long, and so frees the locks of a gateway that has frozen. */
export const SILENCE_MS = 6000;
/**
 * A gateway answers from its memory only for this long after it sent the last statement that the database answered.
 * No other gateway takes its shards over any sooner, so two never answer for one room.
 */
export const LEASE_MS = 1500;
const CONNECT_MS = 2000;
const LEAST_VERSION = 14;

/** So that no lock outlasts a gateway that has frozen or gone. */
const TIME_LIMITS = `SET idle_session_timeout = ${SILENCE_MS}; SET idle_in_transaction_session_timeout = ${SILENCE_MS};
  SET tcp_user_timeout = ${SILENCE_MS}; SET statement_timeout = 0`;

const URL_FORM = /^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/;
const BAD_URL =
  "--database must be a URL such as postgres://USER@HOST:5432/NAME. A password goes after USER and a colon, with any @ : / ? or # in it percent-encoded";

/** The errors that say that the server is away, starting, stopping, full or busy, and not that our statement is wrong. */
const PASSING_TROUBLE = /^(08|53|57|40001|40P01|25006|25P03)/;

export type Queryable = Pick<pg.ClientBase, "query">;

/** Whether the same statement may well work on a new connection. */
export function isPassingTrouble(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return PASSING_TROUBLE.test(error.code ?? "");
  return (
    /^E(?!RR_)/.test(codeOf(error)) ||
    /^(Connection terminated|Query read timeout|timeout e|Client )/.test(messageOf(error))
  );
}

/** Whether the connection, and so its locks, can be kept after this error. After a failover, a read-only server is left for the new primary. */
export function leavesConnectionWhole(error: unknown): boolean {
  return error instanceof pg.DatabaseError && !/^(08|57P|25006|25P03)/.test(error.code ?? "");
}

/** Where a database is. Nothing that this says or throws has the password in it. */
export class Database {
  readonly config: pg.ClientConfig;
  /** Such as `db.example.org:5432/battleship`. */
  readonly name: string;

  constructor(url: string) {
    this.config = {
      // Without this, the driver gives sslmode a meaning of its own, and says so in nine lines.
      connectionString: url.trim().replace(/[?&]sslmode=[^&]*/, "$&&uselibpqcompat=true"),
      application_name: "battleship",
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: SILENCE_MS,
      keepAlive: true,
    };
    // A password with such a character would be read as part of the host, and be shown as that.
    if (!URL_FORM.test(url.trim())) throw Object.assign(new Error(BAD_URL), { isRefusal: true });
    try {
      const { host, port, database } = new pg.Client(this.config);
      this.name = `${host}:${port}/${database}`;
    } catch (error) {
      throw Object.assign(new Error(codeOf(error) === "ENOENT" ? messageOf(error) : BAD_URL), { isRefusal: true });
    }
  }

  /** A connection that is fit to hold locks and to commit. */
  async connect(config: pg.ClientConfig = {}): Promise<pg.Client> {
    const client = new pg.Client({ ...this.config, ...config }).on("error", () => {});
    try {
      await client.connect();
      await checkServer(client);
      await client.query(TIME_LIMITS);
      return client;
    } catch (error) {
      void client.end();
      throw error;
    }
  }

  /** One line that names the cause. */
  explain(error: unknown): Error {
    const cause = /password must be a string/.test(messageOf(error))
      ? "it wants a password, and none was given"
      : causeOf(error);
    return new Error(`cannot use the database ${this.name}: ${cause}`);
  }
}

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ pid: number; version: number; encoding: string; isStandby: boolean }>(
    `SELECT pg_backend_pid() AS pid, current_setting('server_version_num')::int / 10000 AS version,
      current_setting('server_encoding') AS encoding, pg_is_in_recovery() AS "isStandby"`,
  );
  const { pid, version = 0, encoding, isStandby } = rows[0] ?? {};
  // A pooler makes up the process id that it greets a client with.
  if ("processID" in client && client.processID !== pid) {
    throw new Error(
      "the connection goes through a pooler such as PgBouncer, which cannot keep a session's locks. Connect to PostgreSQL itself",
    );
  }
  if (version < LEAST_VERSION) throw new Error(`it is PostgreSQL ${version}, and ${LEAST_VERSION} or later is needed`);
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII")
    throw new Error(`its encoding is ${encoding}; create it with UTF8`);
  if (isStandby) throw new Error("it is a read-only standby; give the primary");
}

/** A throw leaves the transaction open, so close the connection then. */
export async function inTransaction<Value>(client: Queryable, work: () => Promise<Value>): Promise<Value> {
  await client.query("BEGIN");
  const value = await work();
  await client.query("COMMIT");
  return value;
}
