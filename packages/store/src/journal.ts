import type { MatchSummary } from "@battleship/core";
import type { Batch, Changes, Journal, MatchQuery, MatchRecord, SeatRecord } from "@battleship/hub";
import { type Database, type Statement, transaction } from "./database.ts";
import { EventLog } from "./event-log.ts";

const LISTING = "room = ? AND n < coalesce((SELECT n FROM matches WHERE id = ?), 1 << 62) ORDER BY n DESC LIMIT ?";

const SQL = {
  addMatch: "INSERT INTO matches (id, room, ended_at, record) VALUES (?, ?, ?, ?)",
  endMatch: "UPDATE matches SET ended_at = ?, record = ? WHERE id = ?",
  match: "SELECT record FROM matches WHERE id = ?",
  liveMatches: "SELECT record FROM matches INDEXED BY matches_by_end WHERE ended_at IS NULL ORDER BY n",
  listAny: `SELECT record FROM matches INDEXED BY matches_by_room WHERE ${LISTING}`,
  listEnded: `SELECT record FROM matches INDEXED BY matches_by_room WHERE ended_at IS NOT NULL AND ${LISTING}`,
  listLive: `SELECT record FROM matches INDEXED BY matches_by_end WHERE ended_at IS NULL AND ${LISTING}`,
  prune: "DELETE FROM matches WHERE n IN (SELECT n FROM matches WHERE ended_at < ? LIMIT ?)",
  saveSeat: `INSERT INTO seats VALUES (?, (SELECT n FROM matches WHERE id = ?), ?, ?)
    ON CONFLICT (id) DO UPDATE SET match = excluded.match, active = excluded.active, record = excluded.record`,
  dropSeat: "DELETE FROM seats WHERE id = ?",
  seat: "SELECT record FROM seats WHERE id = ?",
  activeSeats: "SELECT record FROM seats WHERE active = 1 ORDER BY rowid",
};

export class SqliteJournal implements Journal {
  readonly #db: Database;
  readonly #log: EventLog;
  readonly #statements = new Map<string, Statement>();

  constructor(db: Database) {
    this.#db = db;
    this.#log = new EventLog(db);
  }

  commit({ matches, batches, seats }: Changes): void {
    transaction(this.#db, () => {
      for (const record of matches) this.#saveMatch(record);
      this.#log.append(batches);
      for (const { record, state } of seats) {
        const { id, match = null } = record;
        if (state === "gone") this.#sql("dropSeat").run(id);
        else this.#sql("saveSeat").run(id, match, Number(state === "active"), JSON.stringify(record));
      }
    });
  }

  liveMatches(): MatchRecord[] {
    return this.#records("liveMatches");
  }

  activeSeats(): SeatRecord[] {
    return this.#records("activeSeats");
  }

  match(id: string): MatchRecord | undefined {
    return this.#records<MatchRecord>("match", id).find(({ summary }) => summary.id === id);
  }

  seat(id: string): SeatRecord | undefined {
    return this.#records<SeatRecord>("seat", id)[0];
  }

  list({ room, status, cursor, limit }: MatchQuery): MatchSummary[] {
    const query = status ? ({ live: "listLive", ended: "listEnded" } as const)[status] : "listAny";
    return this.#records<MatchRecord>(query, JSON.stringify(room), cursor ?? null, limit).map(({ summary }) => summary);
  }

  events(match: string, after: number): Iterable<Batch> {
    return this.#log.read(match, after);
  }

  /** Deletes up to `limit` matches that ended before a time, with their seats, and says how many went. */
  prune(endedBefore: number, limit: number): number {
    return Number(this.#sql("prune").run(endedBefore, limit).changes);
  }

  /** Empties the log into pages and SQLite's write-ahead file into the journal, which is then one whole file. */
  compact(): void {
    transaction(this.#db, () => this.#log.fileAll());
    this.#db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  #saveMatch(record: MatchRecord): void {
    const { id, endedAt } = record.summary;
    const json = JSON.stringify(record);
    if (endedAt !== null && this.#sql("endMatch").run(endedAt, json, id).changes) return;
    this.#sql("addMatch").run(id, JSON.stringify(record.room), endedAt, json);
  }

  #records<Stored>(query: keyof typeof SQL, ...values: (string | number | null)[]): Stored[] {
    const rows: { record: string }[] = this.#sql(query).all(...values);
    return rows.map(({ record }) => JSON.parse(record));
  }

  #sql(name: keyof typeof SQL): Statement {
    let statement = this.#statements.get(name);
    if (!statement) {
      statement = this.#db.prepare(SQL[name]);
      this.#statements.set(name, statement);
    }
    return statement;
  }
}
