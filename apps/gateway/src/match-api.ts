import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type MatchSummary, refuse, summarize } from "@battleship/core";
import { type HttpContext, makeAnswering, validate } from "@battleship/http";
import { jsonAnswer } from "@battleship/http/wire";
import { type Batch, PUBLIC_ROOM, watchMatch } from "@battleship/hub";
import { codeOf } from "@battleship/sockets";
import compression from "compression";
import type { Express } from "express";
import { z } from "zod";

export const roomQuerySchema = z.object({
  room: z.string().default(PUBLIC_ROOM).describe("A room's name. Without it, the public room."),
});

export const listQuerySchema = roomQuerySchema.extend({
  status: z.enum(["live", "ended"]).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.string().optional().describe("The `next` of the page before."),
});

export const eventsQuerySchema = z.object({
  after: z.coerce.number().int().min(0).default(0).describe("Leaves out the events up to this `seq`."),
});

const NO_SUCH_MATCH = refuse("not-found", "there is no match with that id");

/** The read-only API over matches, live and finished. */
export function addMatchRoutes(app: Express, context: HttpContext): void {
  const { hub } = context;
  const { reply, deny } = makeAnswering(context);

  /** The journal has a live match's summary only as it was at the start. */
  function current(stored: MatchSummary): MatchSummary {
    const view = hub.tables.get(stored.id)?.view;
    return view ? summarize(view) : stored;
  }

  app.get("/api/matches", (request, response) => {
    const query = validate(listQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    const { room, status, limit, cursor } = query.value;
    if (cursor !== undefined && hub.journal.match(cursor)?.room !== room) {
      return deny(request, response, refuse("bad-request", "cursor: not the next of a page of this room"));
    }
    const stored = hub.journal.list({ ...query.value, limit: limit + 1 });
    const page = stored.slice(0, limit).map(current);
    const matches = page.filter((match) => !status || match.status === status);
    reply(response, jsonAnswer(200, { matches, next: stored.length > limit ? page.at(-1)?.id : null }));
  });

  app.get("/api/matches/:id", (request, response) => {
    const record = hub.journal.match(request.params.id);
    if (record) reply(response, jsonAnswer(200, current(record.summary)));
    else deny(request, response, NO_SUCH_MATCH);
  });

  app.get("/api/matches/:id/events", compression({ level: 1 }), async (request, response) => {
    const query = validate(eventsQuerySchema, request.query);
    if (!query.ok) return deny(request, response, query);
    const watch = watchMatch(hub, String(request.params.id), query.value.after);
    if (!watch) return deny(request, response, NO_SUCH_MATCH);
    const pieces = asJsonArray(watch.history);
    // Reading the first page here lets a damaged one get a proper error.
    const first = pieces.next();
    response.type("json").set({ "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store" }).write(first.value);
    await pipeline(Readable.from(pieces, { highWaterMark: 1 }), response).catch((error) => {
      if (codeOf(error) !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
    });
  });

  app.get("/api/matches/:id/fleets", (request, response) => {
    if (!context.isAdmin(request)) {
      return deny(
        request,
        response,
        refuse("unauthorized", "the referee's view needs Authorization: Bearer ADMIN_TOKEN"),
      );
    }
    const record = hub.journal.match(request.params.id);
    if (record) reply(response, jsonAnswer(200, { fleets: record.fleets }));
    else deny(request, response, NO_SUCH_MATCH);
  });
}

function* asJsonArray(pages: Iterable<Batch>): Generator<string> {
  let before = "[";
  for (const page of pages) {
    yield before + JSON.stringify(page).slice(1, -1);
    before = ",";
  }
  yield before === "[" ? "[]" : "]";
}
