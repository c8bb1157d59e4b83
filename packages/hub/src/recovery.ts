import { checkFleet, foldEvents } from "@battleship/core";
import type { Hub } from "./hub.ts";
import type { MatchRecord, SeatRecord } from "./journal.ts";
import { Room } from "./room.ts";
import { Seat } from "./seat.ts";
import { Table } from "./table.ts";

/** Brings back the live matches and their seats. Adapters must already be listening to `hub.unattended`. */
export function recover(hub: Hub): void {
  const live = new Map<string, { table: Table; seats: Seat[] }>();
  for (const record of hub.journal.liveMatches()) {
    live.set(record.summary.id, { table: readTable(hub, hub.openRoom(record.room), record), seats: [] });
  }
  const seats = hub.journal.activeSeats().map((record) => {
    const match = live.get(record.match ?? "");
    const seat = furnish(hub.addSeat(record), record, match?.table ?? readFinishedTable(hub, record));
    match?.seats.push(seat);
    return seat;
  });
  // Rooms are filled before any adapter acts, since a room that looks empty is forgotten.
  for (const { table, seats } of live.values()) table.open(seats);
  for (const seat of seats) if (!seat.table) seat.room.add(seat);

  for (const seat of seats) {
    // The rooms file may have changed the rules under a waiting seat.
    if (!seat.table && seat.fleet && checkFleet(seat.room.rules, seat.fleet)) seat.leave();
    else hub.unattended.next(seat);
    if (!seat.table && seat.isRegistered) hub.ready(seat);
    hub.tidy(seat.room);
  }
  for (const { table } of live.values()) {
    if (table.view.aimed) table.abort("The gateway restarted while a shot was on its way to a player's server.");
    else if (!table.canOutliveProcess)
      table.abort("The gateway restarted, and a TCP player had no key to resume with.");
  }
}

/** Reads a retired seat from the journal. It can show its match, and it refuses to act. */
export function recallSeat(hub: Hub, id: string): Seat | undefined {
  const record = hub.journal.seat(id);
  const table = record && readFinishedTable(hub, record);
  return table && furnish(new Seat(hub, table.room, record, 0), record, table);
}

function furnish(seat: Seat, { fleet, told, player }: SeatRecord, table: Table | undefined): Seat {
  seat.fleet = fleet;
  seat.told = told;
  if (table && player) seat.sitAt(table, player);
  return seat;
}

function readFinishedTable(hub: Hub, { match }: SeatRecord): Table | undefined {
  const record = match === undefined ? undefined : hub.journal.match(match);
  if (record?.summary.status !== "ended") return undefined;
  return readTable(hub, new Room({ name: record.room, rules: record.summary.rules }), record);
}

function readTable(hub: Hub, room: Room, { summary, fleets }: MatchRecord): Table {
  const view = foldEvents([...hub.journal.events(summary.id, 0)].flat());
  if (!view) throw new Error(`the journal has no events for match ${summary.id}`);
  const table = new Table(hub, room, { view, fleets });
  table.published = view.seq;
  return table;
}
