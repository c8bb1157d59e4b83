import type { AdminSeat, AdminStatus, RoomSettings } from "@battleship/client/admin-contract";
import { END_REASONS, type Fleet, type MatchEvent, type MatchSummary, PROTOCOLS, type Shot } from "@battleship/core";
import type { SeatState, SeatTicket } from "@battleship/http/contract";
import { STATUS_OF } from "@battleship/http/wire";
import {
  type CrossTable,
  type EntryState,
  type GradeBook,
  type IssuedCodes,
  PRESENCES,
  type ResultPage,
  STATUSES,
  type TournamentState,
} from "@battleship/tournament";
import * as z from "zod";
import { detailsSchema } from "./tournaments.ts";

// The shapes of the API's answers. The compiler checks them against the types, and tests check real answers
// against them.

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

const tournament = z.strictObject({
  id: z.string(),
  name: z.string(),
  status: z.enum(STATUSES),
  entrants: z.int(),
  played: z.int(),
  owed: z.int(),
});
const record = {
  name: z.string(),
  place: z.int(),
  won: z.int(),
  lost: z.int(),
  owed: z.int(),
  presence: z.enum(PRESENCES),
  withdrawn: z.boolean(),
};
const standing = z.strictObject({
  ...record,
  number: z.int(),
  played: z.int(),
  forfeited: z.int(),
  unplayed: z.int(),
  rating: z.int(),
  interval: pair(z.int()),
  bot: z.boolean(),
});
const entrants = { match: z.string(), entrants: pair(z.int()) };
const roomSettings = rules.extend({
  name: z.string(),
  tcpPort: z.int().optional(),
  vs: z.string().optional(),
  turnTimeout: z.number().optional(),
}) satisfies z.ZodType<RoomSettings>;
const whereabouts = { room: z.string(), tournament: z.string().nullable() };
const seat = z.strictObject({
  handle: z.string(),
  name: z.string(),
  ...whereabouts,
  address: z.string().nullable(),
  protocol: z.enum(PROTOCOLS),
  phase: z.string(),
  match: z.string().nullable(),
}) satisfies z.ZodType<AdminSeat>;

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
  Room: z.strictObject({
    rules,
    tcpPort: z.int(),
    isOwnPort: z.boolean(),
    outsideUrl: z.string().optional(),
    strategies: z.array(z.string()),
  }),
  Entry: z.strictObject({
    tournament: z.string(),
    title: z.string(),
    status: z.enum(STATUSES),
    ...record,
    of: z.int(),
    draining: z.boolean(),
  }) satisfies z.ZodType<EntryState>,
  Codes: z.strictObject({
    id: z.string(),
    entrants: z.array(z.strictObject({ name: z.string(), code: z.string() })),
  }) satisfies z.ZodType<IssuedCodes>,
  Tournaments: z.strictObject({ tournaments: z.array(tournament) }),
  Tournament: tournament.extend({
    games: z.int(),
    turnTimeout: z.number(),
    standings: z.array(standing),
    live: z.array(z.strictObject(entrants)),
  }) satisfies z.ZodType<TournamentState>,
  CrossTable: z.strictObject({ wins: z.array(z.array(z.int())) }) satisfies z.ZodType<CrossTable>,
  Results: z.strictObject({
    results: z.array(
      z.strictObject({ ...entrants, winner: ending.winner, reason: ending.reason, counts: z.boolean() }),
    ),
    next: z.int().nullable(),
  }) satisfies z.ZodType<ResultPage>,
  GradeBook: z.strictObject({
    standings: z.array(standing.extend({ details: detailsSchema })),
  }) satisfies z.ZodType<GradeBook>,
  Status: z.strictObject({
    draining: z.boolean(),
    atRisk: z.int(),
    rooms: z.array(roomSettings.extend({ inFile: z.boolean() })),
    tournaments: z.array(tournament),
    matches: z.array(summary.extend(whereabouts)),
    gateways: z
      .array(
        z.strictObject({
          address: z.string(),
          shards: z.int(),
          draining: z.boolean(),
          reachable: z.boolean(),
          isThis: z.boolean(),
        }),
      )
      .optional(),
  }) satisfies z.ZodType<AdminStatus>,
  Seats: z.strictObject({ seats: z.array(seat) }),
  RoomSettings: roomSettings,
  Token: z.strictObject({ token: z.string() }),
  Drain: z.strictObject({ atRisk: z.int() }),
  Health: z.strictObject({ status: z.literal("ok") }),
  Error: z.strictObject({ error: z.strictObject({ code: z.enum(Object.keys(STATUS_OF)), message: z.string() }) }),
};
