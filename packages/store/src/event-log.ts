import type { MatchEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";
import type { Database, Statement } from "./database.ts";
import { type Packed, pack, unpack } from "./packing.ts";

/** A match's events are filed once there are this many. */
const PAGE_EVENTS = 2000;
/** The log holds this many events, and so many more a live match, before the oldest are filed. */
const LOG_EVENTS = 10_000;
const LOG_EVENTS_A_MATCH = 200;
/** Filed rows are deleted this many at a time. */
const TRIM_ROWS = 64;

/** The events of one match that are in the log alone. */
interface Tail {
  readonly events: MatchEvent[];
  /** The log row that has the first of them, and how many events had been logged before it. */
  readonly row: number;
  readonly loggedBefore: number;
}

/**
 * A commit appends one row to the log, however many matches it touches. A match's events are later filed
 * together as a page, and the log is trimmed behind them, so its length depends only on the live matches.
 */
export class EventLog {
  readonly #sql: Record<"append" | "trim" | "addPage" | "nextPage" | "lastFiled", Statement>;
  /** Oldest first. */
  readonly #tails = new Map<string, Tail>();
  #row = 0;
  #trimmedTo = 0;
  #logged = 0;

  constructor(db: Database) {
    const match = "(SELECT n FROM matches WHERE id = ?)";
    this.#sql = {
      append: db.prepare("INSERT INTO log VALUES (?, ?)"),
      trim: db.prepare("DELETE FROM log WHERE n < ?"),
      addPage: db.prepare("INSERT INTO pages SELECT n, ?, ? FROM matches WHERE id = ?"),
      nextPage: db.prepare(
        `SELECT events FROM pages WHERE match = ${match} AND last_seq > ? ORDER BY last_seq LIMIT 1`,
      ),
      lastFiled: db.prepare(`SELECT coalesce(max(last_seq), 0) AS seq FROM pages WHERE match = ${match}`),
    };
    this.#readLog(db);
  }

  append(batches: readonly Batch[]): void {
    if (batches.length === 0) return;
    this.#sql.append.run(++this.#row, JSON.stringify(batches.map(pack)));
    for (const batch of batches) {
      const tail = this.#remember(batch);
      if (tail && (tail.events.length >= PAGE_EVENTS || batch.some(({ type }) => type === "ended"))) this.#file(tail);
    }
    for (const oldest of this.#tails.values()) {
      if (this.#logged - oldest.loggedBefore <= LOG_EVENTS + LOG_EVENTS_A_MATCH * this.#tails.size) {
        if (oldest.row - this.#trimmedTo >= TRIM_ROWS) this.#trim(oldest.row);
        return;
      }
      this.#file(oldest);
    }
    this.#trim(this.#row + 1);
  }

  fileAll(): void {
    for (const tail of this.#tails.values()) this.#file(tail);
    this.#trim(this.#row + 1);
  }

  /** Each page is looked up afresh, so commits may come between them. */
  *read(match: string, after: number): Iterable<Batch> {
    let seq = after;
    while (true) {
      const filed: { events: string } | undefined = this.#sql.nextPage.get(match, seq);
      const events: Batch = filed ? unpack(JSON.parse(filed.events)) : this.#tailOf(match);
      const page = events.filter((event) => event.seq > seq);
      const last = page.at(-1);
      if (!last) return;
      seq = last.seq;
      yield page;
    }
  }

  #tailOf(match: string): Batch {
    return this.#tails.get(match)?.events ?? [];
  }

  #readLog(db: Database): void {
    const lastFiled = new Map<string, number>();
    const isUnfiled = ({ match, seq }: MatchEvent): boolean => {
      const filed = lastFiled.get(match) ?? Number(this.#sql.lastFiled.get(match).seq);
      lastFiled.set(match, filed);
      return seq > filed;
    };
    const rows: Iterable<{ n: number; batches: string }> = db.prepare("SELECT * FROM log ORDER BY n").iterate();
    for (const { n, batches } of rows) {
      this.#row = n;
      for (const batch of JSON.parse(batches) as Packed[]) this.#remember(unpack(batch).filter(isUnfiled));
    }
  }

  #remember(batch: Batch): Tail | undefined {
    const match = batch[0]?.match;
    if (match === undefined) return undefined;
    const known = this.#tails.get(match);
    const tail = known ?? { events: batch.slice(), row: this.#row, loggedBefore: this.#logged };
    if (known) for (const event of batch) known.events.push(event);
    else this.#tails.set(match, tail);
    this.#logged += batch.length;
    return tail;
  }

  #file({ events }: Tail): void {
    const last = events.at(-1);
    if (!last) return;
    this.#sql.addPage.run(last.seq, JSON.stringify(pack(events)), last.match);
    this.#tails.delete(last.match);
  }

  #trim(before: number): void {
    this.#sql.trim.run(before);
    this.#trimmedTo = before;
  }
}
