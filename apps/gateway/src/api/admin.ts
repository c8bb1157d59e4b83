import type { AdminStatus, RoomSettings } from "@battleship/client/admin-contract";
import { accept, refuse } from "@battleship/core";
import { type Found, type HttpContext, validate, validateJson } from "@battleship/http";
import type { Answer, HttpRefusal } from "@battleship/http/wire";
import type { HubControl, RoomRecord } from "@battleship/hub";
import type { Express, Request } from "express";
import * as z from "zod";
import type { AdminToken } from "../admin-token.ts";
import type { Drain } from "../drain.ts";
import { parseRoom } from "../room-schema.ts";
import type { Rooms } from "../rooms.ts";
import { asDone, asJson, type Handler, makeRouting } from "./routing.ts";

const player = z.literal([1, 2]);

export const endingSchema = z.strictObject({ winner: player.nullable().describe("With null, the match is aborted.") });
export const redactionSchema = z.union(
  [z.strictObject({ seq: z.int().min(1) }), z.strictObject({ player })],
  "give either seq, the number of a chat event, or player, 1 or 2",
);
export const kickQuerySchema = z.object({ reason: z.string().max(200).optional().describe("The player is told it.") });

/** What the operator's routes act on. */
export interface Controls {
  readonly control: HubControl;
  readonly rooms: Rooms;
  readonly adminToken: AdminToken;
  readonly drain: Drain;
}

export function addAdminRoutes(
  app: Express,
  context: HttpContext,
  { control, rooms, adminToken, drain }: Controls,
): void {
  const { operator, hub } = control;
  const { guarded, logAct } = makeRouting(context);
  const route = (method: "get" | "post" | "put" | "delete", path: string, handle: Handler): void =>
    void app[method](`/api/admin/${path}`, guarded(handle));

  function done(request: Request, act: string, facts: object, refusal: HttpRefusal | undefined): Found<Answer> {
    if (!refusal) logAct(request, act, facts);
    return asDone(refusal);
  }

  route("get", "status", async () => {
    const [set, tournaments, matches] = await Promise.all([
      rooms.all(),
      hub.tournaments.list(),
      operator.liveMatches(),
    ]);
    const status: AdminStatus = {
      draining: control.isDraining(),
      atRisk: drain.atRisk(),
      rooms: set.map((room) => ({ ...settingsOf(room), inFile: room.isInFile })),
      tournaments,
      matches,
    };
    return asJson(accept(status));
  });

  route("get", "seats", async () => asJson(accept({ seats: await operator.seats() })));

  route("delete", "seats/:handle", async (request) => {
    const handle = String(request.params.handle);
    const query = validate(kickQuerySchema, request.query);
    if (!query.ok) return query;
    const seat = await operator.kick(handle, query.value.reason);
    return seat.ok ? done(request, "kick", { seat: seat.value, ...query.value }, undefined) : seat;
  });

  route("post", "matches/:id/end", async (request) => {
    const match = String(request.params.id);
    const body = validateJson(endingSchema, request.body);
    return body.ok
      ? done(request, "end", { match, ...body.value }, await operator.end(match, body.value.winner))
      : body;
  });

  route("post", "matches/:id/redact", async (request) => {
    const match = String(request.params.id);
    const body = validateJson(redactionSchema, request.body);
    return body.ok ? done(request, "redact", { match, ...body.value }, await operator.redact(match, body.value)) : body;
  });

  route("put", "rooms/:name", async (request) => {
    const name = String(request.params.name);
    const body = validateJson(z.looseObject({}), request.body);
    const wanted = body.ok ? parseRoom({ name, ...body.value }) : body;
    if (wanted.ok && wanted.value.name !== name) return refuse("bad-request", "name: the path names another room");
    const room = wanted.ok ? await rooms.set(wanted.value) : wanted;
    if (!room.ok) return room;
    logAct(request, "room set", { room: settingsOf(room.value) });
    return asJson(accept(settingsOf(room.value)));
  });

  route("delete", "rooms/:name", async (request) => {
    const room = String(request.params.name);
    return done(request, "room remove", { room }, await rooms.remove(room));
  });

  route("post", "token", async (request) => {
    const token = await adminToken.renew();
    if (token.ok) logAct(request, "token");
    return token.ok ? asJson(accept({ token: token.value })) : token;
  });

  route("post", "drain", (request) => {
    drain.begin();
    const atRisk = drain.atRisk();
    logAct(request, "drain", { atRisk });
    return asJson(accept({ atRisk }), 202);
  });
}

function settingsOf({ name, rules, tcpPort, vs, turnTimeout }: RoomRecord): RoomSettings {
  return { name, ...rules, tcpPort, vs, turnTimeout };
}
