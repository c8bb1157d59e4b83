import { setTimeout as sleep } from "node:timers/promises";
import { type MatchSummary, type Redaction, redactEvent, redactSummary, standInName } from "@battleship/core";
import type {
  Batch,
  Changes,
  Edit,
  Journal,
  MatchQuery,
  MatchRecord,
  RoomRecord,
  SeatRecord,
  Unfinished,
} from "@battleship/hub";
import { type SeatChange, shardOf } from "@battleship/hub";
import type { TournamentEvent, TournamentSummary } from "@battleship/tournament";
import { type Checked, parseChecked, withChecksum } from "./checksum.ts";
import { type Database, failureOf, type Statement, transaction } from "./database.ts";
import type { DiskSpace } from "./disk-space.ts";
import { EventLog } from "./event-log.ts";
import { TOURNAMENT_ROWS_A_PAGE } from "./paging.ts";

const LOCK_RETRY_MS = 5;
const RECORD = "record AS json, checksum";
const LISTING = "room = ? AND n < coalesce((SELECT n FROM matches WHERE id = ?), 1 << 62) ORDER BY n DESC LIMIT ?";

const SQL = {
  addMatch: "INSERT INTO matches (id, room, ended_at, record, checksum) VALUES (?, ?, ?, ?, ?)",
  setMatch: "UPDATE matches SET ended_at = ?, record = ?, checksum = ? WHERE id = ?",
  match: `SELECT ${RECORD} FROM matches WHERE id = ?`,
  liveMatches: `SELECT ${RECORD} FROM matches INDEXED BY matches_by_end WHERE ended_at IS NULL ORDER BY n`,
  listAny: `SELECT ${RECORD} FROM matches INDEXED BY matches_by_room WHERE ${LISTING}`,
  listEnded: `SELECT ${RECORD} FROM matches INDEXED BY matches_by_room WHERE ended_at IS NOT NULL AND ${LISTING}`,
  listLive: `SELECT ${RECORD} FROM matches INDEXED BY matches_by_end WHERE ended_at IS NULL AND ${LISTING}`,
  listByEnd: `SELECT ${RECORD} FROM matches WHERE room = ? AND ended_at IS NOT NULL
    AND (ended_at, n) < (SELECT coalesce(max(ended_at), 1 << 62), max(n) FROM matches WHERE id = ?)
    ORDER BY ended_at DESC, n DESC LIMIT ?`,
  prune: "DELETE FROM matches WHERE n IN (SELECT n FROM matches WHERE ended_at < ? LIMIT ?)",
  // A seat whose match has been pruned is not written back.
  saveSeat: `INSERT INTO seats SELECT ?, n, ?, ?, ? FROM (SELECT ? AS wanted) LEFT JOIN matches ON id = wanted
    WHERE wanted IS NULL OR n IS NOT NULL
    ON CONFLICT (id) DO UPDATE
    SET match = excluded.match, active = excluded.active, record = excluded.record, checksum = excluded.checksum`,
  dropSeat: "DELETE FROM seats WHERE id = ?",
  seat: `SELECT ${RECORD} FROM seats WHERE id = ?`,
  activeSeats: `SELECT ${RECORD} FROM seats WHERE active = 1 ORDER BY rowid`,
  seatsOfMatch: `SELECT ${RECORD} FROM seats WHERE match = (SELECT n FROM matches WHERE id = ?)`,
  setSeat: "UPDATE seats SET record = ?, checksum = ? WHERE id = ?",
  rooms: `SELECT ${RECORD} FROM rooms ORDER BY rowid`,
  saveRoom: "REPLACE INTO rooms VALUES (?, ?, ?)",
  dropRoom: "DELETE FROM rooms WHERE name = ?",
  tournaments: `SELECT ${RECORD} FROM tournaments ORDER BY n`,
  tournament: `SELECT ${RECORD} FROM tournaments WHERE id = ?`,
  allMatches: `SELECT ${RECORD} FROM matches ORDER BY n`,
  allSeats: `SELECT active, ${RECORD} FROM seats ORDER BY rowid`,
  saveTournament: `INSERT INTO tournaments (id, record, checksum) VALUES (?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET record = excluded.record, checksum = excluded.checksum`,
  logTournament:
    "INSERT INTO tournament_log (tournament, events, checksum) SELECT n, ?, ? FROM tournaments WHERE id = ?",
  tournamentLog: `SELECT n, events AS json, checksum FROM tournament_log
    WHERE tournament = (SELECT n FROM tournaments WHERE id = ?) AND n > ? ORDER BY n LIMIT ${TOURNAMENT_ROWS_A_PAGE}`,
  addCode: "REPLACE INTO entry_codes SELECT ?, n FROM tournaments WHERE id = ?",
  tournamentOfCode: "SELECT id FROM entry_codes JOIN tournaments ON n = tournament WHERE hash = ?",
};

export class SqliteJournal implements Journal {
  readonly #db: Database;
  readonly #space: DiskSpace;
  readonly #statements = new Map<string, Statement>();
  readonly #checkFile: () => void;
  #log: EventLog;

  /** `checkFile` throws if the open file is no longer the one that the next start would open. */
  constructor(db: Database, space: DiskSpace, checkFile: () => void) {
    this.#db = db;
    this.#space = space;
    this.#checkFile = checkFile;
    this.#log = new EventLog(db);
  }

  /** Waits for as long as another program has the journal locked, and uses the reserve if the disk is full. */
  async commit(changes: Changes): Promise<void> {
    this.#checkFile();
    while (true) {
      try {
        transaction(this.#db, () => this.#write(changes));
        // The write-ahead file still has the pages as they were before a redaction.
        if (changes.edits.some(({ type }) => type === "redaction")) this.compact();
        return this.#space.noteCommit();
      } catch (error) {
        const failure = failureOf(error);
        if (failure === "locked") await sleep(LOCK_RETRY_MS);
        // The log's memory includes what has just been rolled back, so it is read anew.
        else if (failure === "full" && this.#space.useReserve()) this.#log = new EventLog(this.#db);
        else throw error;
      }
    }
  }

  isNearlyFull(): boolean {
    return this.#space.isNearlyFull();
  }

  isCurrent(): boolean {
    return true;
  }

  async unfinished(shards: readonly number[]): Promise<Unfinished> {
    const wanted = new Set(shards);
    const isWanted = ({ room }: { readonly room: string }): boolean => wanted.has(shardOf(room));
    return {
      matches: this.#records<MatchRecord>("liveMatches").filter(isWanted),
      seats: this.#records<SeatRecord>("activeSeats").filter(isWanted),
    };
  }

  async match(id: string): Promise<MatchRecord | undefined> {
    return this.#records<MatchRecord>("match", id).find(({ summary }) => summary.id === id);
  }

  async seat(id: string): Promise<SeatRecord | undefined> {
    return this.#records<SeatRecord>("seat", id).find((record) => record.id === id);
  }

  async list({ room, status, order, cursor, limit }: MatchQuery): Promise<MatchSummary[]> {
    const byStart = status ? ({ live: "listLive", ended: "listEnded" } as const)[status] : "listAny";
    const query = order === "end" ? "listByEnd" : byStart;
    return this.#records<MatchRecord>(query, JSON.stringify(room), cursor ?? null, limit).map(({ summary }) => summary);
  }

  async events(match: string, after: number): Promise<Batch> {
    return this.#log.read(match, after);
  }

  async rooms(): Promise<RoomRecord[]> {
    return this.#records("rooms");
  }

  async tournaments(): Promise<TournamentSummary[]> {
    return this.#records("tournaments");
  }

  async tournament(id: string): Promise<TournamentSummary | undefined> {
    return this.#records<TournamentSummary>("tournament", id)[0];
  }

  async *tournamentEvents(id: string): AsyncIterable<TournamentEvent[]> {
    for (let after = 0; ; ) {
      const rows: (Checked & { n: number })[] = this.#sql("tournamentLog").all(id, after);
      const last = rows.at(-1);
      if (!last) return;
      after = last.n;
      yield rows.flatMap((row) => parseChecked<TournamentEvent[]>(row));
    }
  }

  async tournamentOfCode(hash: string): Promise<string | undefined> {
    return this.#sql("tournamentOfCode").get(hash)?.id;
  }

  async prune(endedBefore: number, limit: number): Promise<number> {
    return unlessHindered(() => Number(this.#sql("prune").run(endedBefore, limit).changes)) ?? 0;
  }

  /** Oldest first, for copying the journal. */
  *allMatches(): Iterable<MatchRecord> {
    for (const row of this.#sql("allMatches").iterate()) yield parseChecked(row);
  }

  *allSeats(): Iterable<SeatChange> {
    for (const row of this.#sql("allSeats").iterate()) {
      const record = parseChecked<SeatRecord>(row);
      yield { state: row.active ? "active" : "retired", id: record.id, record };
    }
  }

  /** Empties the log into pages, and SQLite's write-ahead file into the journal's own. */
  compact(): void {
    unlessHindered(() => {
      transaction(this.#db, () => this.#log.fileAll());
      this.#db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    });
  }

  #write({ matches, batches, seats, edits }: Changes): void {
    for (const record of matches) this.#saveMatch(record);
    this.#log.append(batches);
    for (const change of seats) {
      if (change.state === "gone") this.#sql("dropSeat").run(change.id);
      else this.#saveSeat(change.record, change.state === "active");
    }
    for (const edit of edits) this.#edit(edit);
  }

  #edit(edit: Edit): void {
    if (edit.type === "redaction") this.#redact(edit.redaction);
    else if (edit.type === "tournament") this.#saveTournament(edit.summary, edit.events);
    else if (edit.spec) this.#sql("saveRoom").run(JSON.stringify(edit.name), ...withChecksum(edit.spec));
    else this.#sql("dropRoom").run(JSON.stringify(edit.name));
  }

  #saveTournament(summary: TournamentSummary, events: readonly TournamentEvent[]): void {
    this.#sql("saveTournament").run(summary.id, ...withChecksum(summary));
    this.#sql("logTournament").run(...withChecksum(events), summary.id);
    for (const event of events) if (event.type === "coded") this.#sql("addCode").run(event.codeHash, summary.id);
  }

  #redact(redaction: Redaction): void {
    const { match, player } = redaction;
    this.#log.rewrite(match, (event) => redactEvent(event, redaction));
    for (const record of this.#records<MatchRecord>("match", match)) {
      const summary = redactSummary(record.summary, redaction);
      this.#sql("setMatch").run(summary.endedAt, ...withChecksum({ ...record, summary }), match);
    }
    for (const seat of this.#records<SeatRecord>("seatsOfMatch", match)) {
      if (player && seat.player === player)
        this.#sql("setSeat").run(...withChecksum({ ...seat, name: standInName(player) }), seat.id);
    }
  }

  #saveMatch(record: MatchRecord): void {
    const { id, endedAt } = record.summary;
    const checked = withChecksum(record);
    if (endedAt !== null && this.#sql("setMatch").run(endedAt, ...checked, id).changes) return;
    this.#sql("addMatch").run(id, JSON.stringify(record.room), endedAt, ...checked);
  }

  #saveSeat(record: SeatRecord, isActive: boolean): void {
    this.#sql("saveSeat").run(record.id, Number(isActive), ...withChecksum(record), record.match ?? null);
  }

  #records<Stored>(query: keyof typeof SQL, ...values: (string | number | null)[]): Stored[] {
    const rows: Checked[] = this.#sql(query).all(...values);
    return rows.map((row) => parseChecked(row));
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

/** For housekeeping, which can be left undone while the journal is locked or its disk is full. */
function unlessHindered<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (failureOf(error)) return undefined;
    throw error;
  }
}
