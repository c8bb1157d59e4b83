import { accept, refuse } from "@battleship/core";
import { type Found, type HttpContext, validate, validateJson } from "@battleship/http";
import type { Answer } from "@battleship/http/wire";
import type { TournamentViews } from "@battleship/hub";
import { type IssuedCodes, MOST_ENTRANTS, type TournamentCommand, type TournamentPlan } from "@battleship/tournament";
import type { Express, Request } from "express";
import * as z from "zod";
import { bearerOf } from "../admin-token.ts";
import { turnTimeoutSchema } from "../room-schema.ts";
import { asDone, asJson, type Handler, makeRouting } from "./routing.ts";

const MOST_GAMES = 1000;
const TOO_MANY = `a tournament has at most ${MOST_ENTRANTS} entrants`;
const NO_CODE = refuse("unknown-entry", "this needs an entry code, as Authorization: Bearer CODE");

export const detailsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

export const newcomersSchema = z.strictObject({
  entrants: z
    .array(z.strictObject({ name: z.string(), details: detailsSchema.optional().describe("Private, for the export.") }))
    .max(MOST_ENTRANTS, TOO_MANY)
    .default([]),
  bots: z.array(z.string()).max(MOST_ENTRANTS, TOO_MANY).optional().describe("The strategies of house bots."),
});

export const planSchema = newcomersSchema.extend({
  name: z.string(),
  games: z.int().min(1).max(MOST_GAMES).optional().describe("How many matches each pair owes. The default is 2."),
  turnTimeout: turnTimeoutSchema.optional().describe("Seconds for one shot. The default is the gateway's."),
}) satisfies z.ZodType<TournamentPlan>;

export const withdrawalSchema = z.strictObject({ name: z.string() });
export const recodingSchema = z.union(
  [z.strictObject({ name: z.string() }), z.strictObject({ all: z.literal(true) })],
  "give an entrant's name, or all: true",
);
export const replaySchema = z.strictObject({ match: z.string() });

const whole = z.coerce.number().int().min(0).optional();
export const resultQuerySchema = z.object({
  entrant: whole.describe("Only the matches of the entrant with this number."),
  opponent: whole.describe("Only those against this one."),
  cursor: whole.describe("The `next` of the page before."),
});

export function addTournamentRoutes(app: Express, context: HttpContext): void {
  const { tournaments } = context.hub;
  const { open, guarded, logAct } = makeRouting(context);
  const idOf = (request: Request): string => String(request.params.id);

  async function show(request: Request, select: (views: TournamentViews) => unknown): Promise<Found<Answer>> {
    return asJson(await tournaments.read(idOf(request), select));
  }

  async function run(request: Request, command: TournamentCommand): Promise<Found<IssuedCodes>> {
    const issued = await tournaments.run(idOf(request), command);
    // The roster's private columns stay out of the log.
    const { type, ...facts } =
      command.type === "add" ? { ...command, entrants: command.entrants.map(({ name }) => name) } : command;
    if (issued.ok) logAct(request, `tournament ${type}`, { tournament: idOf(request), ...facts });
    return issued;
  }

  async function runSilently(request: Request, command: TournamentCommand): Promise<Found<Answer>> {
    const issued = await run(request, command);
    return asDone(issued.ok ? undefined : issued);
  }

  const post = (act: string, handle: Handler): void => void app.post(`/api/tournaments/:id/${act}`, guarded(handle));
  // A large class's tables are slow to make, so they wait in a lane of their own and do not delay cheap requests.
  const get = (view: string, handle: Handler): void =>
    void app.get(`/api/tournaments/:id${view}`, open(handle, "large"));

  app.get(
    "/api/entry",
    open(async (request) => {
      const code = bearerOf(request);
      return code === undefined ? NO_CODE : asJson(await tournaments.entry(code));
    }),
  );
  app.get(
    "/api/tournaments",
    guarded(async () => asJson(accept({ tournaments: await tournaments.list() }))),
  );
  app.post(
    "/api/tournaments",
    guarded(async (request) => {
      const plan = validateJson(planSchema, request.body);
      const issued = plan.ok ? await tournaments.create(plan.value) : plan;
      if (plan.ok && issued.ok)
        logAct(request, "tournament create", { tournament: issued.value.id, name: plan.value.name });
      return asJson(issued, 201);
    }),
  );

  get("", (request) => show(request, (views) => views.state()));
  get("/cross-table", (request) => show(request, (views) => views.crossTable()));
  get("/results", (request) => {
    const query = validate(resultQuerySchema, request.query);
    return query.ok ? show(request, (views) => views.results(query.value)) : query;
  });
  app.get(
    "/api/tournaments/:id/export",
    guarded((request) => show(request, (views) => views.gradeBook())),
  );

  post("start", (request) => runSilently(request, { type: "start" }));
  post("finish", (request) => runSilently(request, { type: "finish" }));
  post("entrants", async (request) => {
    const body = validateJson(newcomersSchema, request.body);
    return body.ok ? asJson(await run(request, { type: "add", ...body.value }), 201) : body;
  });
  post("withdraw", (request) => {
    const body = validateJson(withdrawalSchema, request.body);
    return body.ok ? runSilently(request, { type: "withdraw", ...body.value }) : body;
  });
  post("recode", async (request) => {
    const body = validateJson(recodingSchema, request.body);
    return body.ok ? asJson(await run(request, { type: "recode", ...body.value })) : body;
  });
  post("replay", (request) => {
    const body = validateJson(replaySchema, request.body);
    return body.ok ? runSilently(request, { type: "replay", ...body.value }) : body;
  });
}
