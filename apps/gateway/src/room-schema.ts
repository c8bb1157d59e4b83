import { STRATEGY_NAMES } from "@battleship/bots";
import { accept, type Result, refuse, roomRules } from "@battleship/core";
import { validate } from "@battleship/http";
import { DEFAULT_LIMITS, type RoomRecord } from "@battleship/hub";
import * as z from "zod";

const MOST_TURN_SECONDS = 86_400;

/** Also takes the number in quotes, as in `"rows": "12"`, since that can mean nothing else. */
function quotable(number: z.ZodNumber): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === "string" && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value),
    number,
  );
}

export const turnTimeoutSchema = z.number().min(0.001).max(MOST_TURN_SECONDS);

/** A room, as the rooms file and the operator give it. */
export const roomSchema = z.strictObject({
  name: z
    .string()
    .min(1)
    .regex(/^\P{Cc}*$/u, "has a control code in it")
    .refine((name) => Buffer.byteLength(name) <= DEFAULT_LIMITS.nameBytes, `is over ${DEFAULT_LIMITS.nameBytes} bytes`),
  rows: quotable(z.int()).optional(),
  cols: quotable(z.int()).optional(),
  ships: z.array(quotable(z.int())).optional(),
  tcpPort: quotable(z.int().min(0).max(65535)).optional(),
  vs: z.string().trim().toLowerCase().pipe(z.enum(STRATEGY_NAMES)).optional(),
  turnTimeout: quotable(turnTimeoutSchema).optional(),
});

export function parseRoom(written: unknown): Result<RoomRecord, "bad-request"> {
  const room = validate(roomSchema, written);
  if (!room.ok) return room;
  const { name, tcpPort, vs, turnTimeout } = room.value;
  const rules = roomRules(room.value);
  return rules.ok
    ? accept({ name, rules: rules.value, tcpPort, vs, turnTimeout })
    : refuse("bad-request", rules.message);
}
