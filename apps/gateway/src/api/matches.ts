import { pipeline } from "node:stream/promises";
import { type HttpContext, makeAnswering, validate } from "@battleship/http";
import { jsonAnswer } from "@battleship/http/wire";
import { type Matches, NO_SUCH_MATCH, PUBLIC_ROOM, type Span } from "@battleship/hub";
import { codeOf } from "@battleship/sockets";
import compression from "compression";
import type { Express, Request } from "express";
import * as z from "zod";
import { notTheAdmin } from "./routing.ts";

const USUAL_LIMIT = 50;

export const roomQuerySchema = z.object({
  room: z.string().default(PUBLIC_ROOM).describe("A room's name. Without it, the public room."),
});

export const listQuerySchema = roomQuerySchema.extend({
  tournament: z.string().optional().describe("A tournament's id, in place of a room."),
  status: z.enum(["live", "ended"]).optional(),
  order: z
    .enum(["start", "end"])
    .optional()
    .describe("With `end`, the matches that have ended, the latest ending first."),
  limit: z.coerce.number().int().min(1).max(1000).default(USUAL_LIMIT),
  cursor: z.string().optional().describe("The `next` of the page before."),
});

export const eventsQuerySchema = z.object({
  after: z.coerce.number().int().min(0).default(0).describe("Leaves out the events up to this `seq`."),
});

/** The read-only API over matches, live and finished. */
export function addMatchRoutes(app: Express, context: HttpContext): void {
  const { hub, network } = context;
  const { reply, deny, inTurn } = makeAnswering(context);

  /** Counts each piece as unsent output until the client has taken it, and then waits its turn to read the next. */
  async function* inTurns(pieces: AsyncIterable<string>, request: Request): AsyncGenerator<Buffer> {
    const sender = network.site.senderOf(request);
    for await (const piece of pieces) {
      const bytes = Buffer.from(piece);
      network.unsent.note(request.socket, sender, bytes.length);
      yield bytes;
      network.unsent.note(request.socket, sender);
      await network.queue.turn(sender, "history");
    }
  }

  app.get("/api/matches", async (request, response) => {
    const query = validate(listQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    const room = await hub.findRoom(query.value);
    if (!room.ok) return deny(request, response, room);
    // A long list is slow to read and slow to encode, so the request waits for its turn before each of the two.
    const lane = query.value.limit > USUAL_LIMIT ? "large" : "request";
    await network.queue.turn(network.site.senderOf(request), lane);
    const page = await hub.matches.list({ ...query.value, room: room.value });
    await network.queue.turn(network.site.senderOf(request), lane);
    const elsewhere =
      page.ok && page.value.matches.some(({ status }) => status === "live") && hub.checkHeld(room.value);
    if (elsewhere) deny(request, response, elsewhere);
    else if (page.ok) reply(response, jsonAnswer(200, page.value));
    else deny(request, response, page);
  });

  app.get("/api/matches/:id", inTurn, async (request, response) => {
    const summary = await hub.matches.summary(String(request.params.id));
    if (summary?.ok) reply(response, jsonAnswer(200, summary.value));
    else deny(request, response, summary ?? NO_SUCH_MATCH);
  });

  app.get("/api/matches/:id/events", compression({ level: 1 }), async (request, response) => {
    const id = String(request.params.id);
    const query = validate(eventsQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    await network.queue.turn(network.site.senderOf(request), "history");
    if (!(await hub.matches.find(id))) return deny(request, response, NO_SUCH_MATCH);
    const pieces = inTurns(asJsonArray(hub.matches, hub.matches.watchMatch(id, query.value.after).past), request);
    // Reading the first page here lets a damaged one get a proper error.
    const first = await pieces.next();
    response.type("json").set({ "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store" }).write(first.value);
    await pipeline(pieces, response).catch((error) => {
      if (codeOf(error) !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
    });
  });

  app.get("/api/matches/:id/fleets", inTurn, async (request, response) => {
    if (!context.isAdmin(request)) return deny(request, response, notTheAdmin(request));
    const fleets = await hub.matches.fleets(String(request.params.id));
    if (fleets) reply(response, jsonAnswer(200, { fleets }));
    else deny(request, response, NO_SUCH_MATCH);
  });
}

async function* asJsonArray(matches: Matches, spans: readonly Span[]): AsyncIterable<string> {
  let before = "[";
  for (const span of spans) {
    for await (const page of matches.pages(span)) {
      yield before + JSON.stringify(page).slice(1, -1);
      before = ",";
    }
  }
  yield before === "[" ? "[]" : "]";
}
