import { type Redaction, redactEvent, redactSummary, standInName } from "@battleship/core";
import { type Batch, type Changes, type Edit, type MatchRecord, type SeatRecord, shardOf } from "@battleship/hub";
import { type Packed, pack, unpack } from "../packing.ts";
import type { Filing } from "../tails.ts";
import type { Queryable } from "./connecting.ts";

/** One commit, as it is written. */
export interface Written extends Omit<Changes, "batches"> {
  readonly gateway: number;
  /** The commit's number among those of its gateway, which is also that of its row in the log. */
  readonly number: number;
  readonly logged: readonly Batch[];
  readonly filing: Filing;
}

const LOG = `stamp AS (UPDATE battleship.gateways SET commits = $2 WHERE id = $1),
  trimmed AS (DELETE FROM battleship.log WHERE gateway = $1 AND n < $3::bigint AND $3::bigint IS NOT NULL)`;
const APPEND = "INSERT INTO battleship.log SELECT $1, $2, $4::text WHERE $4::text IS NOT NULL";

/** Each is one statement, so that the usual commit is one round trip. A list of rows goes as one array a column. */
const SQL = {
  shots: `WITH ${LOG} ${APPEND}`,
  play: `WITH ${LOG},
    pages AS (INSERT INTO battleship.events SELECT * FROM unnest($5::text[], $6::int[], $7::text[])),
    matches AS (
      INSERT INTO battleship.matches (id, room, shard, ended_at, record)
      SELECT * FROM unnest($8::text[], $9::text[], $10::int[], $11::bigint[], $12::text[])
      ON CONFLICT (id) DO UPDATE SET ended_at = excluded.ended_at, record = excluded.record),
    seats AS (
      INSERT INTO battleship.seats (id, match, shard, active, record)
      SELECT * FROM unnest($13::text[], $14::text[], $15::int[], $16::bool[], $17::text[]) AS seat (id, match)
      -- A seat whose match has been pruned is not written back.
      WHERE match IS NULL OR match = ANY ($8) OR (SELECT true FROM battleship.matches WHERE id = seat.match)
      ON CONFLICT (id) DO UPDATE SET match = excluded.match, active = excluded.active, record = excluded.record),
    gone AS (DELETE FROM battleship.seats WHERE id = ANY ($18::text[]))
    ${APPEND}`,
  pages: "INSERT INTO battleship.events SELECT * FROM unnest($1::text[], $2::int[], $3::text[])",
  tournaments: `WITH
    summaries AS (
      INSERT INTO battleship.tournaments (id, record) SELECT * FROM unnest($1::text[], $2::text[])
      ON CONFLICT (id) DO UPDATE SET record = excluded.record),
    codes AS (INSERT INTO battleship.entry_codes SELECT * FROM unnest($5::text[], $6::text[]) ON CONFLICT DO NOTHING)
    INSERT INTO battleship.tournament_log (tournament, events) SELECT * FROM unnest($3::text[], $4::text[])`,
  saveRoom: "INSERT INTO battleship.rooms (name, record) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET record = $2",
  dropRoom: "DELETE FROM battleship.rooms WHERE name = $1",
};

function columnsOf(width: number, rows: readonly (readonly unknown[])[]): unknown[][] {
  return Array.from({ length: width }, (_, column) => rows.map((row) => row[column]));
}

function pageColumns(pages: readonly Batch[]): unknown[][] {
  return columnsOf(
    3,
    pages.map((page) => [page[0]?.match, page.at(-1)?.seq, JSON.stringify(pack(page))]),
  );
}

export async function writePages(client: Queryable, pages: readonly Batch[]): Promise<void> {
  if (pages.length > 0) await client.query(SQL.pages, pageColumns(pages));
}

/** With edits it takes several statements, so call it inside a transaction then. */
export async function write(client: Queryable, written: Written): Promise<void> {
  const { gateway, number, logged, filing, matches, seats, edits } = written;
  const run = (name: keyof typeof SQL, values: unknown[]): Promise<unknown> =>
    client.query({ name, text: SQL[name], values });
  const log = [gateway, number, filing.trimBefore, logged.length > 0 ? JSON.stringify(logged.map(pack)) : null];
  if (filing.pages.length + matches.length + seats.length === 0) {
    await run("shots", log);
  } else {
    const matchRows = matches.map((record) => {
      const { room, summary } = record;
      return [summary.id, JSON.stringify(room), shardOf(room), summary.endedAt, JSON.stringify(record)];
    });
    const seatRows = seats.flatMap((change) => {
      if (change.state === "gone") return [];
      const { id, record, state } = change;
      return [[id, record.match, shardOf(record.room), state === "active", JSON.stringify(record)]];
    });
    const gone = seats.filter(({ state }) => state === "gone").map(({ id }) => id);
    await run("play", [
      ...log,
      ...pageColumns(filing.pages),
      ...columnsOf(5, matchRows),
      ...columnsOf(5, seatRows),
      gone,
    ]);
  }
  const tournaments = edits.filter((edit) => edit.type === "tournament");
  if (tournaments.length > 0) await run("tournaments", tournamentColumns(tournaments));
  for (const edit of edits) {
    if (edit.type === "redaction") await redact(client, edit.redaction);
    if (edit.type !== "room") continue;
    const name = JSON.stringify(edit.name);
    await (edit.spec ? run("saveRoom", [name, JSON.stringify(edit.spec)]) : run("dropRoom", [name]));
  }
}

function tournamentColumns(edits: readonly Extract<Edit, { type: "tournament" }>[]): unknown[][] {
  const latest = new Map(edits.map(({ summary }) => [summary.id, JSON.stringify(summary)]));
  const log = edits.map(({ summary, events }) => [summary.id, JSON.stringify(events)]);
  const codes = edits.flatMap(({ summary, events }) =>
    events.flatMap((event) => (event.type === "coded" ? [[event.codeHash, summary.id]] : [])),
  );
  return [...columnsOf(2, [...latest]), ...columnsOf(2, log), ...columnsOf(2, codes)];
}

async function redact(client: Queryable, redaction: Redaction): Promise<void> {
  const { match, player } = redaction;

  /** Rewrites one column of JSON in the match's rows, where `change` makes a difference. */
  async function rewrite<Stored>(
    table: string,
    key: string,
    column: string,
    change: (stored: Stored) => unknown,
  ): Promise<void> {
    const { rows } = await client.query<{ place: string; json: string }>(
      `SELECT ctid AS place, ${column} AS json FROM battleship.${table} WHERE ${key} = $1 FOR UPDATE`,
      [match],
    );
    for (const { place, json } of rows) {
      const changed = JSON.stringify(change(JSON.parse(json)));
      if (changed !== json)
        await client.query(`UPDATE battleship.${table} SET ${column} = $2 WHERE ctid = $1`, [place, changed]);
    }
  }

  await rewrite<Packed>("events", "match", "events", (page) =>
    pack(unpack(page).map((event) => redactEvent(event, redaction))),
  );
  await rewrite<MatchRecord>("matches", "id", "record", (record) => ({
    ...record,
    summary: redactSummary(record.summary, redaction),
  }));
  await rewrite<SeatRecord>("seats", "match", "record", (seat) =>
    player && seat.player === player ? { ...seat, name: standInName(player) } : seat,
  );
}
