import type { DatabaseSyncInstance, StatementSyncInstance } from "@photostructure/sqlite";

export type Database = DatabaseSyncInstance;
export type Statement = StatementSyncInstance;

/** A throw rolls back, unless SQLite has done so already. */
export function transaction(db: Database, work: () => void): void {
  db.exec("BEGIN IMMEDIATE");
  try {
    work();
    db.exec("COMMIT");
  } catch (error) {
    if (db.isTransaction) db.exec("ROLLBACK");
    throw error;
  }
}

export function pragma(db: Database, name: string): unknown {
  return Object.values(db.prepare(`PRAGMA ${name}`).get() ?? {})[0];
}

/** By SQLite's primary result code. */
const FAILURES = new Map<number, Failure>([
  [5, "locked"],
  [8, "read-only"],
  [13, "full"],
]);
/** The extended code with which a full disk shows when the index of the write-ahead file has to grow. */
const IOERR_SHMSIZE = 4874;

type Failure = "locked" | "read-only" | "full";

/** What kept SQLite from its work, if that was something outside the journal. */
export function failureOf(error: unknown): Failure | undefined {
  const code = error instanceof Error && "sqliteExtendedCode" in error ? Number(error.sqliteExtendedCode) : 0;
  return code === IOERR_SHMSIZE ? "full" : FAILURES.get(code & 0xff);
}
