import { accept, type Result, refuse } from "@battleship/core";
import { readJson } from "@battleship/files";
import type { RoomRecord } from "@battleship/hub";
import { parseRoom } from "./room-schema.ts";

export function readRoomsFile(path: string): Result<RoomRecord[]> {
  const written = readJson(path);
  const rooms = written.ok ? parseRooms(written.value) : written;
  const example = '[{ "name": "lab3", "rows": 15, "cols": 15, "ships": [5, 4, 3], "tcpPort": 3003 }]';
  return rooms.ok ? rooms : refuse(rooms.code, `${path}: ${rooms.message}. A rooms file looks like ${example}`);
}

function parseRooms(list: unknown): Result<RoomRecord[]> {
  if (!Array.isArray(list)) return refuse("bad-rooms", "it is not a list");
  const rooms: RoomRecord[] = [];
  for (const [index, item] of list.entries()) {
    const room = parseRoom(item);
    const fault = room.ok ? clashOf(room.value, rooms) : room.message;
    if (fault !== undefined) return refuse("bad-rooms", `room ${index + 1}: ${fault}`);
    if (room.ok) rooms.push(room.value);
  }
  return accept(rooms);
}

function clashOf({ name, tcpPort }: RoomRecord, earlier: readonly RoomRecord[]): string | undefined {
  if (earlier.some((room) => room.name === name)) return "an earlier room has that name";
  if (tcpPort && earlier.some((room) => room.tcpPort === tcpPort)) return `an earlier room has tcpPort ${tcpPort}`;
  return undefined;
}
