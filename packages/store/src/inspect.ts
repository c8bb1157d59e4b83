import { closeSync, openSync, readSync, statSync } from "node:fs";
import { messageOf } from "@battleship/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { type Checked, parseChecked, verifyChecksum } from "./checksum.ts";
import { type Database, failureOf, pragma } from "./database.ts";
import { EventLog } from "./event-log.ts";
import { APPLICATION_ID, MIGRATIONS, RECORD_COLUMNS } from "./schema.ts";

/** A journal up to this size is checked whole. Of a larger one, start-up reads only what is live. */
const WHOLE_CHECK_BYTES = 16 * 1024 * 1024;
/** The byte of SQLite's header that is 2 in a file that has a write-ahead file. */
const WRITE_VERSION_AT = 18;

export function damaged(path: string, error: unknown): Error {
  const cause = messageOf(error).replaceAll(/\s+/g, " ").slice(0, 200);
  return new Error(`the journal ${path} is damaged or unreadable (${cause}). Restore a backup, or move it away.`);
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** Gives the journal's version, 0 if there is none, or refuses it. It only reads, so a refused file is untouched. */
export function inspect(path: string, lockWaitMs: number): number {
  refuseStrayWal(path);
  if (sizeOf(path) === 0) return 0;
  let db: Database | undefined;
  let version: number;
  try {
    db = new DatabaseSync(path, { readOnly: true, timeout: lockWaitMs });
    version = Number(pragma(db, "user_version"));
    if (pragma(db, "schema_version") === 0) return 0;
    if (pragma(db, "application_id") !== APPLICATION_ID) throw new Error("it is another program's database");
    const isSmall = sizeOf(path) <= WHOLE_CHECK_BYTES;
    if (isSmall && version <= MIGRATIONS.length) verifyStructure(db);
    if (isSmall && version === MIGRATIONS.length) verifyAllRecords(db);
    if (version === MIGRATIONS.length) verifyUnfinished(db);
  } catch (error) {
    throw failureOf(error) ? error : damaged(path, error);
  } finally {
    db?.close();
  }
  if (version <= MIGRATIONS.length) return version;
  throw new Error(
    `the journal ${path} has format ${version}, newer than this gateway's ${MIGRATIONS.length}. Upgrade the gateway.`,
  );
}

/** Refuses a write-ahead file whose journal is gone. SQLite would delete it, or apply it to a restored backup. */
function refuseStrayWal(path: string): void {
  const wal = `${path}-wal`;
  if (sizeOf(wal) === 0) return;
  const header = Buffer.alloc(WRITE_VERSION_AT + 1);
  if (sizeOf(path) > 0) {
    const file = openSync(path, "r");
    readSync(file, header);
    closeSync(file);
  }
  if (header[WRITE_VERSION_AT] === 2) return;
  throw new Error(
    `the journal ${path} is missing, empty or replaced, but ${wal} still holds its latest matches. ` +
      `Put the journal back, or move ${wal} away to go on without them.`,
  );
}

function verifyStructure(db: Database): void {
  const verdict = pragma(db, "integrity_check(1)");
  if (verdict !== "ok") throw new Error(String(verdict));
}

function verifyAllRecords(db: Database): void {
  for (const [table, column] of Object.entries(RECORD_COLUMNS)) {
    const rows: Iterable<Checked> = db.prepare(`SELECT ${column} AS json, checksum FROM ${table}`).iterate();
    for (const row of rows) verifyChecksum(row);
  }
}

/** Reads all that recovery will read. */
export function verifyUnfinished(db: Database): void {
  const log = new EventLog(db);
  const seats: Checked[] = db.prepare("SELECT record AS json, checksum FROM seats WHERE active = 1").all();
  for (const seat of seats) verifyChecksum(seat);
  const matches: Checked[] = db.prepare("SELECT record AS json, checksum FROM matches WHERE ended_at IS NULL").all();
  for (const match of matches) {
    const { id } = parseChecked<{ summary: { id: string } }>(match).summary;
    let seq = 0;
    for (let page = log.read(id, seq); page.length > 0; page = log.read(id, seq)) seq += page.length;
    if (seq === 0) throw new Error(`events of match ${id} are missing`);
  }
}
