import type { MatchEvent, MatchSummary } from "@battleship/core";
import {
  type Batch,
  type Changes,
  type Journal,
  type MatchQuery,
  type MatchRecord,
  type RoomRecord,
  type SeatRecord,
  shardOf,
  type Unfinished,
} from "@battleship/hub";
import type { TournamentEvent, TournamentSummary } from "@battleship/tournament";
import pg from "pg";
import { type Packed, unpack } from "../packing.ts";
import { PAGE_BYTES, pageAfter, TOURNAMENT_ROWS_A_PAGE } from "../paging.ts";
import { type Filing, Tails } from "../tails.ts";
import { type Database, inTransaction, type Queryable } from "./connecting.ts";
import { fileLeftInLog } from "./left-in-log.ts";
import { type Session, Superseded } from "./session.ts";
import { write } from "./writing.ts";

const READERS = 4;
/** Enough rows to fill a page even if each has only one event. */
const ROWS_A_PAGE = 512;

const LISTING = `room = $1 AND shard = $2 AND n < coalesce((SELECT n FROM battleship.matches WHERE id = $3), 1::bigint << 62)
  ORDER BY n DESC LIMIT $4`;

const SQL = {
  match: "SELECT record FROM battleship.matches WHERE id = $1",
  liveMatches: "SELECT record FROM battleship.matches WHERE ended_at IS NULL AND shard = ANY ($1) ORDER BY n",
  listAny: `SELECT record FROM battleship.matches WHERE ${LISTING}`,
  listEnded: `SELECT record FROM battleship.matches WHERE ended_at IS NOT NULL AND ${LISTING}`,
  listLive: `SELECT record FROM battleship.matches WHERE ended_at IS NULL AND ${LISTING}`,
  listByEnd: `SELECT record FROM battleship.matches WHERE room = $1 AND shard = $2 AND ended_at IS NOT NULL
    AND (ended_at, n) < (SELECT coalesce(max(ended_at), 1::bigint << 62), max(n) FROM battleship.matches WHERE id = $3)
    ORDER BY ended_at DESC, n DESC LIMIT $4`,
  seat: "SELECT record FROM battleship.seats WHERE id = $1",
  activeSeats: "SELECT record FROM battleship.seats WHERE active AND shard = ANY ($1) ORDER BY n",
  events: `SELECT events AS record FROM (
      SELECT events, sum(octet_length(events)) OVER (ORDER BY last_seq) - octet_length(events) AS before
      FROM battleship.events WHERE match = $1 AND last_seq > $2::bigint ORDER BY last_seq LIMIT ${ROWS_A_PAGE}
    ) AS next WHERE before < ${PAGE_BYTES} ORDER BY before`,
  prune: `WITH
    old AS (DELETE FROM battleship.matches WHERE id = ANY (ARRAY(
      SELECT id FROM battleship.matches WHERE ended_at < $1 LIMIT $2 FOR UPDATE SKIP LOCKED)) RETURNING id),
    events AS (DELETE FROM battleship.events WHERE match = ANY (ARRAY(SELECT id FROM old))),
    seats AS (DELETE FROM battleship.seats WHERE match = ANY (ARRAY(SELECT id FROM old)))
    SELECT count(*)::text AS record FROM old`,
  rooms: "SELECT record FROM battleship.rooms ORDER BY n",
  tournaments: "SELECT record FROM battleship.tournaments ORDER BY n",
  tournament: "SELECT record FROM battleship.tournaments WHERE id = $1",
  tournamentLog: `SELECT format('[%s,%s]', n, events) AS record FROM battleship.tournament_log
    WHERE tournament = $1 AND n > $2 ORDER BY n LIMIT ${TOURNAMENT_ROWS_A_PAGE}`,
  tournamentOfCode: "SELECT to_json(tournament)::text AS record FROM battleship.entry_codes WHERE hash = $1",
};

/**
 * Only shots wait in the log, where other gateways cannot see them. So any gateway can read a whole finished match,
 * and the log holds no user's text that a redaction would have to find.
 */
function filesAtOnce({ type }: MatchEvent): boolean {
  return type !== "shot";
}

/** The journal of a site. It commits on the session that holds the shards, and reads on a few other connections. */
export class PostgresJournal implements Journal {
  readonly #session: Session;
  readonly #readers: pg.Pool;
  readonly #tails = new Tails(filesAtOnce);
  /** While this is pending, `#tails` may be ahead of the database. */
  #committing: Promise<void> | undefined;

  constructor(database: Database, session: Session) {
    this.#session = session;
    this.#readers = new pg.Pool({ ...database.config, max: READERS }).on("error", () => {});
  }

  /** Waits for as long as the database is away. */
  async commit(changes: Changes): Promise<void> {
    const session = this.#session;
    this.#committing = this.#write(changes);
    await this.#committing;
    this.#committing = undefined;
    // The process may have stood still since, for long enough to lose its shards.
    while (!session.isCurrent) await session.run((client) => client.query("SELECT"));
  }

  #write({ batches, matches, seats, edits }: Changes): Promise<void> {
    const session = this.#session;
    const number = session.commits + 1;
    const logged = batches.filter((batch) => !batch.some(filesAtOnce));
    let filing: Filing | undefined;
    return session.run(async (client) => {
      // This waits for the commit's turn, because a hand-over that is ahead of it may file some of the same events.
      filing ??= this.#tails.append(number, batches);
      const written = { gateway: session.id, number, logged, filing, matches, seats, edits };
      // The last try went through, and only its answer was lost.
      if (session.commits >= number) return;
      await (edits.length > 0 ? inTransaction(client, () => write(client, written)) : write(client, written));
      session.commits = number;
    });
  }

  isCurrent(): boolean {
    return this.#session.isCurrent;
  }

  /** The database's disk is its administrator's to watch. While it is full, commits wait. */
  isNearlyFull(): boolean {
    return false;
  }

  async unfinished(shards: readonly number[]): Promise<Unfinished> {
    return { matches: await this.#read("liveMatches", shards), seats: await this.#read("activeSeats", shards) };
  }

  async match(id: string): Promise<MatchRecord | undefined> {
    return (await this.#read<MatchRecord>("match", id))[0];
  }

  async seat(id: string): Promise<SeatRecord | undefined> {
    return (await this.#read<SeatRecord>("seat", id))[0];
  }

  async list({ room, status, order, cursor, limit }: MatchQuery): Promise<MatchSummary[]> {
    const byStart = status ? ({ live: "listLive", ended: "listEnded" } as const)[status] : "listAny";
    const query = order === "end" ? "listByEnd" : byStart;
    const records = await this.#read<MatchRecord>(query, JSON.stringify(room), shardOf(room), cursor, limit);
    return records.map(({ summary }) => summary);
  }

  async events(match: string, after: number): Promise<Batch> {
    while (this.#committing) await this.#committing.catch(() => new Promise(() => {}));
    // The copy is taken first, since these events may be filed and forgotten while the database is read.
    const unfiled = this.#tails.of(match).slice();
    const filed = await this.#read<Packed>("events", match, after);
    return pageAfter(match, after, filed.length > 0 ? filed.flatMap(unpack) : unfiled);
  }

  /** Call it before giving these shards up, so that their next owner finds all of their events. */
  fileShards(shards: readonly number[]): Promise<void> {
    return this.#session.run(async (client) => {
      for (const match of await fileLeftInLog(client, shards)) this.#tails.forget(match);
    });
  }

  async prune(endedBefore: number, limit: number): Promise<number> {
    return (await this.#read<number>("prune", Math.ceil(endedBefore), limit))[0] ?? 0;
  }

  rooms(): Promise<RoomRecord[]> {
    return this.#read("rooms");
  }

  tournaments(): Promise<TournamentSummary[]> {
    return this.#read("tournaments");
  }

  async tournament(id: string): Promise<TournamentSummary | undefined> {
    return (await this.#read<TournamentSummary>("tournament", id))[0];
  }

  async *tournamentEvents(id: string): AsyncIterable<TournamentEvent[]> {
    for (let after = 0; ; ) {
      const rows = await this.#read<[number, TournamentEvent[]]>("tournamentLog", id, after);
      const last = rows.at(-1);
      if (!last) return;
      [after] = last;
      yield rows.flatMap(([, events]) => events);
    }
  }

  async tournamentOfCode(hash: string): Promise<string | undefined> {
    return (await this.#read<string>("tournamentOfCode", hash))[0];
  }

  close(): void {
    if (!this.#readers.ending) void this.#readers.end();
  }

  /** Waits for as long as the database is away. Once the journal is closed, it never answers. */
  async #read<Stored>(query: keyof typeof SQL, ...values: unknown[]): Promise<Stored[]> {
    // PostgreSQL refuses a NUL, and no id has one.
    if (values.some((value) => typeof value === "string" && value.includes("\0"))) return [];
    const ask = (client: Queryable): Promise<{ rows: { record: string }[] }> => client.query(SQL[query], values);
    // Where no other connection can be had, the session reads too. It is also what waits out an outage.
    const asking = ask(this.#readers).catch(() => this.#session.run(ask));
    const answer = await asking.catch((error) => (error instanceof Superseded ? undefined : Promise.reject(error)));
    return answer && !this.#readers.ending
      ? answer.rows.map(({ record }) => JSON.parse(record))
      : new Promise(() => {});
  }
}
