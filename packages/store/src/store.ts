import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@battleship/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { type Database, failureOf, transaction } from "./database.ts";
import { DiskSpace } from "./disk-space.ts";
import { damaged, inspect, verifyUnfinished } from "./inspect.ts";
import { SqliteJournal } from "./journal.ts";
import { APPLICATION_ID, MIGRATIONS } from "./schema.ts";

export const JOURNAL_FILE = "journal.sqlite";
export const LOCK_FILE = "lock";
/** How long start-up waits for another program that has the journal locked. */
const LOCK_WAIT_MS = 5000;

const MENDS = {
  locked: "Another program has it locked; close that program",
  full: "Free some space on its disk",
  "read-only": "Let this user write to the folder and its files, or choose another with --data",
};

export interface Store {
  readonly journal: SqliteJournal;
  close(): void;
}

/** Takes the data folder for this process alone and opens its journal. Errors say what to do. */
export function openStore(folder: string): Store {
  const lock = lockFolder(folder);
  const path = join(folder, JOURNAL_FILE);
  let db: Database | undefined;
  const close = (): void => {
    db?.close();
    lock.close();
  };
  try {
    const version = inspect(path, LOCK_WAIT_MS);
    db = new DatabaseSync(touchPrivately(path), { timeout: LOCK_WAIT_MS });
    // Without fullfsync, macOS leaves a "synced" commit in the drive's cache.
    db.exec("PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    db.exec("PRAGMA foreign_keys = ON; PRAGMA cache_size = 4096");
    // What the operator redacts must not stay behind in pages that were freed.
    db.exec("PRAGMA secure_delete = ON");
    const space = new DiskSpace(db, folder);
    migrate(db, path, version, space);
    // From here on SQLite must not block the event loop while it waits for a lock. `commit` tries again instead.
    db.exec("PRAGMA busy_timeout = 0");
    return { journal: new SqliteJournal(db, space, watchIdentity(path)), close };
  } catch (error) {
    close();
    const failure = failureOf(error);
    throw failure ? new Error(`cannot use the journal ${path}: ${messageOf(error)}. ${MENDS[failure]}.`) : error;
  }
}

/**
 * Holds a SQLite lock on a file of its own, which the system frees however this process dies. The journal itself stays
 * unlocked, so that a backup can read it.
 */
function lockFolder(folder: string): Database {
  let lock: Database;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // SQLite opens a file that it may not write for reading, and says nothing.
    for (const name of ["", LOCK_FILE, JOURNAL_FILE, `${JOURNAL_FILE}-wal`, `${JOURNAL_FILE}-shm`]) {
      if (existsSync(join(folder, name))) accessSync(join(folder, name), constants.R_OK | constants.W_OK);
    }
    lock = new DatabaseSync(touchPrivately(join(folder, LOCK_FILE)));
  } catch (error) {
    throw new Error(`cannot use the data folder ${folder}: ${messageOf(error)}. ${MENDS["read-only"]}.`);
  }
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return lock;
  } catch {
    lock.close();
    throw new Error(`another gateway is using the data folder ${folder}. Stop it, or choose another with --data.`);
  }
}

/** SQLite would go on writing to a file that a restore has replaced, and all of that would be lost. */
function watchIdentity(path: string): () => void {
  const identity = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = identity();
  return () => {
    if (identity() !== opened) throw new Error("it was replaced or deleted while the gateway ran");
  };
}

/** Creates the file for its owner alone. It never opens one that exists, since closing it would drop our locks on it. */
function touchPrivately(path: string): string {
  if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
  return path;
}

/** It writes even when there is no step to take, so that a gateway that cannot commit never says that it is ready. */
function migrate(db: Database, path: string, from: number, space: DiskSpace): void {
  try {
    transaction(db, () => {
      for (const step of MIGRATIONS.slice(from)) step(db);
      if (from < MIGRATIONS.length) verifyUnfinished(db);
      db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  } catch (error) {
    const failure = failureOf(error);
    if (failure !== "full" || !space.useReserve()) throw failure || from === 0 ? error : damaged(path, error);
    migrate(db, path, from, space);
  }
  // A migration may have passed the whole journal through the write-ahead file.
  if (from > 0 && from < MIGRATIONS.length) db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
}
