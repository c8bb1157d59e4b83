import { checkFleet, type Match } from "@battleship/core";
import { readView } from "./history.ts";
import type { Journal, MatchRecord, SeatRecord } from "./journal.ts";
import { checkName } from "./names.ts";
import type { Room, RoomHost } from "./room.ts";
import { RoomSeat, type SeatHost } from "./seat.ts";
import type { InRoom } from "./seat-phase.ts";
import { Table } from "./table.ts";
import type { SchedulePairing } from "./tournaments/schedule-pairing.ts";

/** The unfinished matches and seats of some shards. Recovery first reads all of this, and then restores it in one step. */
export interface Saved {
  readonly live: readonly (Match & { readonly room: string })[];
  readonly seats: readonly { readonly record: SeatRecord; readonly finished: MatchRecord | undefined }[];
}

export async function readSaved(journal: Journal, shards: readonly number[]): Promise<Saved> {
  const { matches, seats } = await journal.unfinished(shards);
  const liveIds = new Set(matches.map(({ summary }) => summary.id));
  const finishedMatchOf = ({ match }: SeatRecord): Promise<MatchRecord | undefined> | undefined =>
    match === undefined || liveIds.has(match) ? undefined : journal.match(match);
  return {
    live: await Promise.all(
      matches.map(async ({ room, fleets, summary }) => ({ room, fleets, view: await readView(journal, summary.id) })),
    ),
    seats: await Promise.all(seats.map(async (record) => ({ record, finished: await finishedMatchOf(record) }))),
  };
}

/** The hub, as recovery sees it. */
export interface RecoveryHost extends RoomHost, SeatHost {
  openRoom(name: string): Room;
  waitIn(room: string): Omit<InRoom, "name">;
  scheduleOf(room: string): SchedulePairing | undefined;
}

/** Brings the matches and seats back, all in one go, and gives the seats that adapters should take up. */
export function restore(host: RecoveryHost, { live, seats }: Saved): RoomSeat[] {
  const tables = live.map((match) => {
    const room = host.openRoom(match.room);
    const table = new Table(room, match, match.view.seq);
    room.addTable(table);
    return table;
  });
  const restored = seats.flatMap(({ record, finished }) => restoreSeat(host, record, finished) ?? []);
  for (const table of tables) {
    host.scheduleOf(table.room)?.matchStarted(table);
    table.abortUnlessResumable("The gateway restarted");
  }
  return restored;
}

function restoreSeat(host: RecoveryHost, record: SeatRecord, finished: MatchRecord | undefined): RoomSeat | undefined {
  const { player, fleet, name } = record;
  const table = host.tables.get(record.match ?? "");
  if (player && table) {
    const how = record.hasDropped ? ({ name: "away", cause: "dropped" } as const) : ({ name: "playing" } as const);
    const seat = new RoomSeat(host, { ...record, rules: table.view.rules }, { ...how, table, player });
    host.scheduleOf(record.room)?.recovered(seat);
    return seat;
  }
  if (player && finished) {
    const { id: match, rules, players } = finished.summary;
    return new RoomSeat(host, { ...record, rules }, { name: "finished", match, players, player });
  }
  const place = host.waitIn(record.room);
  const { rules } = place.room;
  const seat = new RoomSeat(host, { ...record, rules }, { name: "waiting", ...place });
  // The rules may have changed under a waiting seat.
  if (player || checkName(name, host.limits) || (fleet && checkFleet(rules, fleet))) seat.leave();
  else place.pairing.placed?.(seat);
  return seat.phase === "waiting" ? seat : undefined;
}
