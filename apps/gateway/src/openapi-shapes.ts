import { END_REASONS, type Fleet, type MatchEvent, type MatchSummary, PROTOCOLS, type Shot } from "@battleship/core";
import type { SeatState, SeatTicket } from "@battleship/http/contract";
import { STATUS_OF } from "@battleship/http/wire";
import { z } from "zod";

// What the API answers. The compiler holds these to the types, and a test holds real answers to them.

const pair = <Item extends z.ZodType>(item: Item): z.ZodTuple<[Item, Item], null> => z.tuple([item, item]);
const player = z.literal([1, 2]);
const cell = { row: z.int(), col: z.int() };
const rules = z.strictObject({ rows: z.int(), cols: z.int(), ships: z.array(z.int()) });
const players = pair(z.strictObject({ name: z.string(), protocol: z.enum(PROTOCOLS) }));
const fleet = z.array(z.strictObject({ ...cell, vertical: z.boolean() })) satisfies z.ZodType<Fleet>;
const fleets = pair(fleet.nullable());
const outcome = { result: z.enum(["miss", "hit", "sunk"]), ship: z.int().optional() };
const shots = z.array(z.strictObject({ ...cell, ...outcome })) satisfies z.ZodType<Shot[]>;
const chatLine = { from: z.string(), text: z.string() };
const ending = { winner: player.nullable(), reason: z.enum(END_REASONS), detail: z.string() };
const stamp = { match: z.string(), seq: z.int(), at: z.int() };

const event = z.union([
  z.strictObject({ ...stamp, type: z.literal("started"), rules, players }),
  z.strictObject({ ...stamp, type: z.literal("aimed"), player, ...cell }),
  z.strictObject({ ...stamp, type: z.literal("shot"), player, ...cell, ...outcome }),
  z.strictObject({ ...stamp, type: z.literal("shot"), player, ...cell, result: z.literal("wasted") }),
  z.strictObject({ ...stamp, type: z.literal("chat"), ...chatLine }),
  z.strictObject({ ...stamp, type: z.literal("ended"), ...ending, fleets }),
]) satisfies z.ZodType<MatchEvent>;

const summary = z.strictObject({
  id: z.string(),
  status: z.enum(["live", "ended"]),
  rules,
  players,
  startedAt: z.int(),
  endedAt: z.int().nullable(),
  shots: z.int(),
  turn: player.nullable(),
  winner: player.nullable(),
  reason: z.enum(END_REASONS).nullable(),
  detail: z.string().nullable(),
}) satisfies z.ZodType<MatchSummary>;

export const ANSWERS = {
  Ticket: z.strictObject({
    url: z.string(),
    port: z.int().optional(),
    match: z.string().optional(),
    player: player.optional(),
  }) satisfies z.ZodType<SeatTicket>,
  State: z.strictObject({
    phase: z.enum(["waiting", "playing", "ended"]),
    name: z.string(),
    match: z.string().nullable(),
    player: player.nullable(),
    players: players.nullable(),
    turn: player.nullable(),
    turnSeconds: z.number().nullable(),
    turnLeftMs: z.number().nullable(),
    fleet: fleet.nullable(),
    shots: z.strictObject({ own: shots, opponent: shots }),
    held: z.boolean(),
    chat: z.array(z.strictObject(chatLine)),
    result: z.strictObject(ending).nullable(),
    trouble: z.string().nullable(),
  }) satisfies z.ZodType<SeatState>,
  Match: summary,
  Matches: z.strictObject({ matches: z.array(summary), next: z.string().nullable() }),
  Events: z.array(event),
  Fleets: z.strictObject({ fleets }),
  Room: z.strictObject({ rules, tcpPort: z.int(), isOwnPort: z.boolean(), strategies: z.array(z.string()) }),
  Health: z.strictObject({ status: z.literal("ok") }),
  Error: z.strictObject({ error: z.strictObject({ code: z.enum(Object.keys(STATUS_OF)), message: z.string() }) }),
};
