import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@battleship/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { type Database, pragma, transaction } from "./database.ts";
import { SqliteJournal } from "./journal.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";

export const JOURNAL_FILE = "journal.sqlite";

/** A journal up to this size is checked whole. Of a larger one, start-up reads only what is live. */
const WHOLE_CHECK_BYTES = 16 * 1024 * 1024;

export interface Store {
  readonly journal: SqliteJournal;
  close(): void;
}

/** Takes the data folder for this process alone and opens its journal. Errors say what to do. */
export function openStore(folder: string): Store {
  const lock = lockFolder(folder);
  try {
    const path = join(folder, JOURNAL_FILE);
    const version = existsSync(path) ? inspect(path) : 0;
    const db = new DatabaseSync(touchPrivately(path));
    db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
    // Commits rewrite the same few pages, so rarer checkpoints copy far less. Both figures are 16 MiB.
    db.exec("PRAGMA wal_autocheckpoint = 4096; PRAGMA cache_size = 4096");
    if (version < MIGRATIONS.length) migrate(db, version);
    return {
      journal: new SqliteJournal(db),
      close() {
        db.close();
        lock.close();
      },
    };
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** SQLite's lock is the system's, so it ends with the process however that dies. The journal stays open to backups. */
function lockFolder(folder: string): Database {
  let lock: Database;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    lock = new DatabaseSync(touchPrivately(join(folder, "lock")));
  } catch (error) {
    throw new Error(`cannot use the data folder ${folder}: ${messageOf(error)}. Choose another with --data.`);
  }
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch {
    lock.close();
    throw new Error(`another gateway is using the data folder ${folder}. Stop it, or choose another with --data.`);
  }
}

/** Never opens a file that exists: closing it would drop this process's locks on it. */
function touchPrivately(path: string): string {
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  return path;
}

/** Gives the journal's version, or refuses it. The connection is read-only, so a refused file is untouched. */
function inspect(path: string): number {
  let db: Database | undefined;
  let version: number;
  try {
    db = new DatabaseSync(path, { readOnly: true });
    version = Number(pragma(db, "user_version"));
    if (pragma(db, "schema_version") === 0) return 0;
    if (pragma(db, "application_id") !== APPLICATION_ID) throw new Error("it is another program's database");
    if (version === MIGRATIONS.length) verify(db, statSync(path).size);
  } catch (error) {
    const cause = messageOf(error).replaceAll(/\s+/g, " ").slice(0, 200);
    throw new Error(`the journal ${path} is damaged or unreadable (${cause}). Restore a backup, or move it away.`);
  } finally {
    db?.close();
  }
  if (version <= MIGRATIONS.length) return version;
  throw new Error(
    `the journal ${path} has format ${version}, newer than this gateway's ${MIGRATIONS.length}. Upgrade the gateway.`,
  );
}

function verify(db: Database, bytes: number): void {
  const verdict = bytes <= WHOLE_CHECK_BYTES ? pragma(db, "quick_check(1)") : "ok";
  if (verdict !== "ok") throw new Error(String(verdict));
  const journal = new SqliteJournal(db);
  journal.activeSeats();
  for (const { summary } of journal.liveMatches()) {
    const events = [...journal.events(summary.id, 0)].flat();
    if (events.length === 0 || events.some(({ seq }, index) => seq !== index + 1)) {
      throw new Error(`events of match ${summary.id} are missing`);
    }
  }
}

function migrate(db: Database, from: number): void {
  transaction(db, () => {
    for (const step of MIGRATIONS.slice(from)) db.exec(step);
    db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}
