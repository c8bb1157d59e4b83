// The one connection on which a gateway both holds its shards and commits. These hold at every moment:
//
// - A shard's lock belongs to this connection, so a gateway that has lost the lock has lost the means to write too.
// - On a new connection nothing runs until every shard is locked again, with an epoch that shows no owner in between.
// - If another has been the owner, the session is superseded, and all that the gateway has in memory is void.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type pg from "pg";
import { type Database, isPassingTrouble, LEASE_MS, leavesConnectionWhole, type Queryable } from "./connecting.ts";
import { LOCKS } from "./schema.ts";

const RETRY_MS = 100;

const SETTINGS = `
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
  -- A commit is planned once, while the tables may still be tiny, and must go on using their indexes.
  SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off`;

export class Superseded extends Error {
  constructor() {
    super("other gateways have taken over this one's rooms");
  }
}

export class Session {
  /** This gateway's number in the site. */
  readonly id: number;
  /** The epoch of each shard that it holds. Change it only inside `run`. */
  readonly held = new Map<number, number>();
  /** The number of the last commit that is known to have been made. */
  commits = 0;
  /** When it last had to connect anew, on `performance.now()`. */
  reconnectedAt = Number.NEGATIVE_INFINITY;
  /** When it last became current again, after an outage or a stall. */
  #resumedAt = Number.NEGATIVE_INFINITY;
  /** What keeps it from the database just now. */
  trouble: unknown;
  readonly #database: Database;
  readonly #oneAtATime = pLimit(1);
  #client: pg.Client | undefined;
  /** When the last answered statement was sent. It is on two clocks, since the steady one stops while a machine sleeps. */
  #confirmed = { steady: performance.now(), wall: Date.now() };
  #isOver = false;

  static async open(database: Database, client: pg.Client, id: number): Promise<Session> {
    await client.query(SETTINGS);
    await client.query("SELECT pg_advisory_lock($1, $2)", [LOCKS.gateway, id]);
    return new Session(database, client, id);
  }

  private constructor(database: Database, client: pg.Client, id: number) {
    this.#database = database;
    this.id = id;
    this.#use(client);
  }

  get isCurrent(): boolean {
    const { steady, wall } = this.#confirmed;
    return this.#client !== undefined && Math.max(performance.now() - steady, Date.now() - wall) < LEASE_MS;
  }

  hasLapsedWithin(ms: number): boolean {
    return !this.isCurrent || performance.now() - Math.max(this.#resumedAt, this.reconnectedAt) < ms;
  }

  /** Runs the work while every shard is held, and runs it again, however much later, if the connection fails. */
  run<Value>(work: (client: Queryable) => Promise<Value>): Promise<Value> {
    return this.#oneAtATime(async () => {
      while (true) {
        const client = this.#client ?? (await this.#reconnect());
        const sent = { steady: performance.now(), wall: Date.now() };
        try {
          const value = await work(client);
          if (!this.isCurrent) this.#resumedAt = performance.now();
          this.#confirmed = sent;
          this.trouble = undefined;
          return value;
        } catch (error) {
          const wasLost = this.#client !== client;
          this.trouble = error;
          if (leavesConnectionWhole(error)) await client.query("ROLLBACK").catch((lost) => this.#lose(client, lost));
          else this.#lose(client, error);
          if (!wasLost && !isPassingTrouble(error)) throw error;
          await sleep(RETRY_MS);
        }
      }
    });
  }

  /** Gives every lock up. What is running or comes later is rejected as `Superseded`. */
  close(): void {
    this.#isOver = true;
    if (this.#client) this.#lose(this.#client, undefined);
  }

  #use(client: pg.Client): void {
    this.#client = client.on("error", (error) => this.#lose(client, error));
    this.trouble = undefined;
  }

  #lose(client: pg.Client, error: unknown): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    this.trouble = error;
    void client.end();
  }

  async #reconnect(): Promise<pg.Client> {
    while (!this.#isOver) {
      let client: pg.Client | undefined;
      try {
        client = await this.#database.connect();
        await client.query(SETTINGS);
        while (!this.#isOver && !(await this.#lockAgain(client))) await sleep(RETRY_MS);
        if (this.#isOver) break;
        this.reconnectedAt = performance.now();
        this.#use(client);
        return client;
      } catch (error) {
        this.trouble = error;
        await sleep(RETRY_MS);
      } finally {
        if (this.#client !== client) void client?.end();
      }
    }
    throw new Superseded();
  }

  /** Says whether all is held again. The old connection's locks may linger until the server has noticed its end. */
  async #lockAgain(client: Queryable): Promise<boolean> {
    const shards = [...this.held.keys()];
    // A session can take a lock many times over, and would then have to give it up as often.
    await client.query("SELECT pg_advisory_unlock_all()");
    const locks = await client.query<{ hasAll: boolean }>(
      `SELECT bool_and(pg_try_advisory_lock(kind, key)) AS "hasAll"
       FROM (SELECT $1::int, unnest($2::int[]) UNION ALL SELECT $3::int, $4::int) AS wanted (kind, key)`,
      [LOCKS.shard, shards, LOCKS.gateway, this.id],
    );
    // This is read only after locking, so that it shows all that any other owner did.
    const { rows } = await client.query<{ commits: string; epochs: number[] }>(
      "SELECT commits, (SELECT array_agg(epoch ORDER BY shard) FROM battleship.shards) AS epochs FROM battleship.gateways WHERE id = $1",
      [this.id],
    );
    const { commits = -1, epochs = [] } = rows[0] ?? {};
    // Fewer commits than were answered mean a database that was restored, or a standby that was behind.
    this.#isOver ||= Number(commits) < this.commits || shards.some((shard) => epochs[shard] !== this.held.get(shard));
    if (this.#isOver || !locks.rows[0]?.hasAll) return false;
    this.commits = Number(commits);
    return true;
  }
}
