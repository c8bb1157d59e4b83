import type { MatchEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";
import { type Checked, parseChecked, withChecksum } from "./checksum.ts";
import type { Database, Statement } from "./database.ts";
import { type Packed, pack, unpack } from "./packing.ts";
import { intoPages, PAGE_BYTES, pageAfter, SHOT_BYTES, sizeOf } from "./paging.ts";

/** The oldest events are filed once the log is longer than the first of these, plus the second for each live match. */
const LOG_BYTES = 10_000 * SHOT_BYTES;
const LOG_BYTES_A_MATCH = 200 * SHOT_BYTES;
/** Filed rows are deleted this many at a time. */
const TRIM_ROWS = 64;

/** The events of one match that are in the log alone. */
interface Tail {
  readonly events: MatchEvent[];
  bytes: number;
  /** The log row that has the first of them, and how many bytes had been logged before it. */
  readonly row: number;
  readonly loggedBefore: number;
}

/**
 * Stores events in two steps. A commit appends one row to the `log` table, however many matches it touches, which is
 * quick to write. Later each match's events are filed together in the `pages` table, which is quick to read. Log rows
 * are deleted once all their events are filed, so the log's length depends only on the live matches.
 */
export class EventLog {
  readonly #sql: Record<"append" | "trim" | "addPage" | "nextPage" | "lastFiled" | "allPages" | "setPage", Statement>;
  /** Oldest first. */
  readonly #tails = new Map<string, Tail>();
  #row = 0;
  #trimmedTo = 0;
  #logged = 0;

  constructor(db: Database) {
    const match = "(SELECT n FROM matches WHERE id = ?)";
    this.#sql = {
      append: db.prepare("INSERT INTO log VALUES (?, ?, ?)"),
      trim: db.prepare("DELETE FROM log WHERE n < ?"),
      addPage: db.prepare("INSERT INTO pages SELECT n, ?, ?, ? FROM matches WHERE id = ?"),
      nextPage: db.prepare(
        `SELECT events AS json, checksum FROM pages WHERE match = ${match} AND last_seq > ? ORDER BY last_seq LIMIT 1`,
      ),
      allPages: db.prepare(`SELECT rowid AS id, events AS json, checksum FROM pages WHERE match = ${match}`),
      setPage: db.prepare("UPDATE pages SET events = ?, checksum = ? WHERE rowid = ?"),
      lastFiled: db.prepare(`SELECT coalesce(max(last_seq), 0) AS seq FROM pages WHERE match = ${match}`),
    };
    this.#readLog(db);
  }

  append(batches: readonly Batch[]): void {
    if (batches.length === 0) return;
    this.#sql.append.run(++this.#row, ...withChecksum(batches.map(pack)));
    for (const batch of batches) {
      const tail = this.#remember(batch);
      if (tail && (tail.bytes >= PAGE_BYTES || batch.some(({ type }) => type === "ended"))) this.#file(tail);
    }
    for (const oldest of this.#tails.values()) {
      if (this.#logged - oldest.loggedBefore <= LOG_BYTES + LOG_BYTES_A_MATCH * this.#tails.size) {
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

  /** Changes a match's stored events. The log has them mixed with other matches', so it is emptied first. */
  rewrite(match: string, change: (event: MatchEvent) => MatchEvent): void {
    this.fileAll();
    const pages: (Checked & { id: number })[] = this.#sql.allPages.all(match);
    for (const page of pages)
      this.#sql.setPage.run(...withChecksum(pack(unpack(parseChecked(page)).map(change))), page.id);
  }

  /** The next page after `after`, or none at the end. Throws if it does not follow on. */
  read(match: string, after: number): Batch {
    const filed: Checked | undefined = this.#sql.nextPage.get(match, after);
    const events = filed ? unpack(parseChecked(filed)) : (this.#tails.get(match)?.events ?? []);
    return pageAfter(match, after, events);
  }

  #readLog(db: Database): void {
    const lastFiled = new Map<string, number>();
    const isUnfiled = ({ match, seq }: MatchEvent): boolean => {
      const filed = lastFiled.get(match) ?? Number(this.#sql.lastFiled.get(match).seq);
      lastFiled.set(match, filed);
      return seq > filed;
    };
    const rows: Iterable<Checked & { n: number }> = db
      .prepare("SELECT n, batches AS json, checksum FROM log ORDER BY n")
      .iterate();
    for (const row of rows) {
      this.#row = row.n;
      for (const batch of parseChecked<Packed[]>(row)) this.#remember(unpack(batch).filter(isUnfiled));
    }
  }

  #remember(batch: Batch): Tail | undefined {
    const match = batch[0]?.match;
    if (match === undefined) return undefined;
    const known = this.#tails.get(match);
    const tail = known ?? { events: batch.slice(), bytes: 0, row: this.#row, loggedBefore: this.#logged };
    if (known) for (const event of batch) known.events.push(event);
    else this.#tails.set(match, tail);
    const bytes = batch.reduce((sum, event) => sum + sizeOf(event), 0);
    tail.bytes += bytes;
    this.#logged += bytes;
    return tail;
  }

  #file({ events }: Tail): void {
    const match = events[0]?.match ?? "";
    for (const page of intoPages(events)) this.#sql.addPage.run(page.at(-1)?.seq, ...withChecksum(pack(page)), match);
    this.#tails.delete(match);
  }

  #trim(before: number): void {
    this.#sql.trim.run(before);
    this.#trimmedTo = before;
  }
}
