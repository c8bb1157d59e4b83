import { STRATEGY_NAMES } from "@battleship/bots";
import { accept, CLASSIC, packFleet, type Result, refuse } from "@battleship/core";
import { readJson } from "@battleship/files";
import { validate } from "@battleship/http";
import { DEFAULT_LIMITS, type RoomSpec } from "@battleship/hub";
import { z } from "zod";

export interface RoomSetting extends RoomSpec {
  /** A port on which an unmodified TCP client lands in this room. */
  readonly tcpPort?: number | undefined;
}

const MAX_SIDE = 100;
/** The config message counts ships in one signed byte. */
const MAX_SHIPS = 127;

/** A number in quotes can mean nothing else. */
function wholeNumber(least: number, most: number): z.ZodType<number> {
  const unquote = (value: unknown): unknown =>
    typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(unquote, z.int().min(least).max(most));
}

const side = wholeNumber(1, MAX_SIDE);
const roomSchema = z.strictObject({
  name: z
    .string()
    .min(1)
    .refine((name) => Buffer.byteLength(name) <= DEFAULT_LIMITS.nameBytes, `is over ${DEFAULT_LIMITS.nameBytes} bytes`),
  rows: side.default(CLASSIC.rows),
  cols: side.default(CLASSIC.cols),
  ships: z
    .array(side)
    .min(1)
    .max(MAX_SHIPS)
    .default([...CLASSIC.ships]),
  tcpPort: wholeNumber(0, 65535).optional(),
  vs: z.string().trim().toLowerCase().pipe(z.enum(STRATEGY_NAMES)).optional(),
});

export function readRoomsFile(path: string): Result<RoomSetting[]> {
  const written = readJson(path);
  const rooms = written.ok ? parseRooms(written.value) : written;
  const example = '[{ "name": "lab3", "rows": 15, "cols": 15, "ships": [5, 4, 3], "tcpPort": 3003 }]';
  return rooms.ok ? rooms : refuse(rooms.code, `${path}: ${rooms.message}. A rooms file looks like ${example}`);
}

function parseRooms(list: unknown): Result<RoomSetting[]> {
  if (!Array.isArray(list)) return refuse("bad-rooms", "it is not a list");
  const rooms: RoomSetting[] = [];
  for (const [index, item] of list.entries()) {
    const room = parseRoom(item, rooms);
    if (!room.ok) return refuse("bad-rooms", `room ${index + 1}: ${room.message}`);
    rooms.push(room.value);
  }
  return accept(rooms);
}

function parseRoom(item: unknown, earlier: readonly RoomSetting[]): Result<RoomSetting> {
  const parsed = validate(roomSchema, item);
  if (!parsed.ok) return parsed;
  const { name, rows, cols, ships, tcpPort, vs } = parsed.value;
  // The course's client often fails to place a fleet unless the longest ship comes first.
  const rules = { rows, cols, ships: ships.toSorted((a, b) => b - a) };
  if (earlier.some((room) => room.name === name)) return refuse("bad-rooms", "an earlier room has that name");
  if (tcpPort && earlier.some((room) => room.tcpPort === tcpPort)) {
    return refuse("bad-rooms", `an earlier room has tcpPort ${tcpPort}`);
  }
  if (!packFleet(rules)) return refuse("bad-rooms", `no way was found to fit its ships on ${rows}×${cols}`);
  return accept({ name, rules, tcpPort, vs });
}
