import { crc32 } from "node:zlib";
import type { Database } from "./database.ts";
import { pack, unpack } from "./packing.ts";
import { intoPages, PAGE_BYTES } from "./paging.ts";

/** "BSHP", so that another program's database is never taken for a journal. */
export const APPLICATION_ID = 0x42534850;

const FIRST_RECORD_COLUMNS = { log: "batches", matches: "record", pages: "events", seats: "record" } as const;

/** Each table's column of JSON. Users' text is stored only there, because the binding cuts a string at NUL. */
export const RECORD_COLUMNS = {
  ...FIRST_RECORD_COLUMNS,
  rooms: "record",
  tournaments: "record",
  tournament_log: "events",
} as const;

/** Step n takes a journal from version n to version n + 1. A released step never changes. */
export const MIGRATIONS: readonly ((db: Database) => void)[] = [
  createTables,
  (db) => {
    splitLongPages(db);
    addChecksums(db);
  },
  addRoomsAndTournaments,
];

function createTables(db: Database): void {
  db.exec(`
  -- One row a commit: a JSON array with one packed batch of events a match.
  CREATE TABLE log (n INTEGER PRIMARY KEY, batches TEXT NOT NULL) STRICT;

  CREATE TABLE matches (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    room TEXT NOT NULL,
    ended_at INTEGER,
    record TEXT NOT NULL
  ) STRICT;
  CREATE INDEX matches_by_room ON matches (room);
  CREATE INDEX matches_by_end ON matches (ended_at, room);

  -- Consecutive events of one match, filed out of the log: one packed batch, as JSON.
  CREATE TABLE pages (
    match INTEGER NOT NULL REFERENCES matches (n) ON DELETE CASCADE,
    last_seq INTEGER NOT NULL,
    events TEXT NOT NULL,
    UNIQUE (match, last_seq)
  ) STRICT;

  CREATE TABLE seats (
    id TEXT NOT NULL UNIQUE,
    match INTEGER REFERENCES matches (n) ON DELETE CASCADE,
    active INTEGER NOT NULL,
    record TEXT NOT NULL
  ) STRICT;
  CREATE INDEX seats_by_match ON seats (match);
  CREATE INDEX active_seats ON seats (active) WHERE active = 1;
  `);
}

function splitLongPages(db: Database): void {
  const long: { id: number }[] = db
    .prepare("SELECT rowid AS id FROM pages WHERE octet_length(events) > ?")
    .all(PAGE_BYTES);
  const take = db.prepare("DELETE FROM pages WHERE rowid = ? RETURNING match, events");
  const add = db.prepare("INSERT INTO pages VALUES (?, ?, ?)");
  for (const { id } of long) {
    const taken: { match: number; events: string }[] = take.all(id);
    for (const { match, events } of taken) {
      for (const page of intoPages(unpack(JSON.parse(events)))) {
        add.run(match, page.at(-1)?.seq, JSON.stringify(pack(page)));
      }
    }
  }
}

function addChecksums(db: Database): void {
  db.function("crc32", (json: string) => crc32(json));
  for (const [table, column] of Object.entries(FIRST_RECORD_COLUMNS)) {
    db.exec(`ALTER TABLE ${table} ADD COLUMN checksum INTEGER NOT NULL DEFAULT 0`);
    db.exec(`UPDATE ${table} SET checksum = crc32(${column})`);
  }
}

function addRoomsAndTournaments(db: Database): void {
  db.exec(`
  CREATE INDEX ended_matches_by_room ON matches (room, ended_at) WHERE ended_at IS NOT NULL;

  CREATE TABLE rooms (name TEXT NOT NULL UNIQUE, record TEXT NOT NULL, checksum INTEGER NOT NULL) STRICT;

  -- The record is a summary of the tournament's events.
  CREATE TABLE tournaments (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL,
    checksum INTEGER NOT NULL
  ) STRICT;

  -- One row for each result or command: a JSON array of events.
  CREATE TABLE tournament_log (
    n INTEGER PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments (n),
    events TEXT NOT NULL,
    checksum INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX tournament_log_in_order ON tournament_log (tournament, n);

  CREATE TABLE entry_codes (
    hash TEXT PRIMARY KEY,
    tournament INTEGER NOT NULL REFERENCES tournaments (n)
  ) STRICT, WITHOUT ROWID;
  `);
}
