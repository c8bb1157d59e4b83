/** "BSHP", so that another program's database is never taken for a journal. */
export const APPLICATION_ID = 0x42534850;

/**
 * Step n takes a journal from version n to version n + 1. A released step never changes.
 * Users' text is stored as JSON, because the binding cuts a string at NUL.
 */
export const MIGRATIONS = [
  `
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
  `,
];
