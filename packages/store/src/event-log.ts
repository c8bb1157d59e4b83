import type { MatchEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";
import { type Checked, parseChecked, withChecksum } from "./checksum.ts";
import type { Database, Statement } from "./database.ts";
import { type Packed, pack, unpack } from "./packing.ts";
import { pageAfter } from "./paging.ts";
import { type Filing, Tails } from "./tails.ts";

/** Matches' events in SQLite: first in the table `log`, then in `pages`. `tails.ts` says why, and when they move. */
export class EventLog {
  readonly #sql: Record<"append" | "trim" | "addPage" | "nextPage" | "lastFiled" | "allPages" | "setPage", Statement>;
  readonly #tails = new Tails(({ type }) => type === "ended");
  #row = 0;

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
    this.#file(this.#tails.append(this.#row, batches));
  }

  fileAll(): void {
    this.#file({ pages: this.#tails.takeAll(), trimBefore: this.#row + 1 });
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
    const events = filed ? unpack(parseChecked(filed)) : this.#tails.of(match);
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
      for (const batch of parseChecked<Packed[]>(row)) this.#tails.remember(row.n, unpack(batch).filter(isUnfiled));
    }
  }

  #file({ pages, trimBefore }: Filing): void {
    for (const page of pages) this.#sql.addPage.run(page.at(-1)?.seq, ...withChecksum(pack(page)), page[0]?.match);
    if (trimBefore !== undefined) this.#sql.trim.run(trimBefore);
  }
}
