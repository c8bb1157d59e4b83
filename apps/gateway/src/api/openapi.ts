import { chatSchema, seatOptionsSchema, stateQuerySchema } from "@battleship/http";
import * as z from "zod";
import { roomSchema } from "../room-schema.ts";
import { endingSchema, kickQuerySchema, redactionSchema } from "./admin.ts";
import { eventsQuerySchema, listQuerySchema, roomQuerySchema } from "./matches.ts";
import { ANSWERS } from "./openapi-shapes.ts";
import {
  newcomersSchema,
  planSchema,
  recodingSchema,
  replaySchema,
  resultQuerySchema,
  withdrawalSchema,
} from "./tournaments.ts";

interface Operation {
  readonly summary: string;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  /** What it needs as its bearer token. */
  readonly needs?: "admin" | "entry";
  /** For each status, the name of its JSON shape or a description of its text. */
  readonly answers: Readonly<Record<string, string>>;
  /** The media types of a success that is not JSON. The default is plain text. */
  readonly types?: readonly string[];
}

const REFUSED_IN_TEXT = "The cause of a refusal; the Error-Code header names its kind";

const BEARER = { type: "http", scheme: "bearer" };

const forAdmin = (summary: string, answers: Operation["answers"], body?: z.ZodType): Operation => ({
  summary,
  needs: "admin",
  answers,
  body,
});
const DONE = { 204: "Done" };

const coordinate = (axis: string): z.ZodType =>
  z.int().optional().describe(`The ${axis}, from 0. It may be in the body instead.`);

const OPERATIONS: Record<`${string} /${string}`, Operation> = {
  "post /api/seats": { summary: "Take a seat", body: seatOptionsSchema, answers: { 201: "Ticket" } },
  "post /seats/{token}/": {
    summary: "Fire. The answer is held until this player's turn",
    query: z.object({ x: coordinate("column"), y: coordinate("row") }),
    answers: {
      200: "hit=0, hit=1 or hit=1&sink=D",
      400: "The shot is malformed",
      404: "The cell is off the board, or there is no such seat",
      409: "A shot is already held, no opponent came, or the match is over",
      410: "The cell was already fired on; the Result header says what it did",
      default: REFUSED_IN_TEXT,
    },
  },
  "delete /seats/{token}/": { summary: "Resign a live match, or give the seat up", answers: { 204: "Done" } },
  "get /seats/{token}/state": {
    summary: "What this player may know",
    query: stateQuerySchema,
    answers: { 200: "State" },
  },
  "post /seats/{token}/chat": { summary: "Chat", body: chatSchema, answers: { 204: "Said" } },
  "get /seats/{token}/{page}": {
    summary: "own_board.html, opponent_board.html, own_board.txt or opponent_board.txt",
    answers: { 200: "The board", default: REFUSED_IN_TEXT },
    types: ["text/html", "text/plain"],
  },
  "get /api/matches": {
    summary: "A room's matches, newest first",
    query: listQuerySchema,
    answers: { 200: "Matches" },
  },
  "get /api/matches/{id}": { summary: "One match", answers: { 200: "Match" } },
  "get /api/matches/{id}/events": { summary: "Its events", query: eventsQuerySchema, answers: { 200: "Events" } },
  "get /api/matches/{id}/fleets": { summary: "The referee's view", needs: "admin", answers: { 200: "Fleets" } },
  "get /api/room": { summary: "A room's rules and TCP port", query: roomQuerySchema, answers: { 200: "Room" } },
  "get /api/entry": { summary: "How the entrant with this code stands", needs: "entry", answers: { 200: "Entry" } },
  "get /api/tournaments": forAdmin("All tournaments, oldest first", { 200: "Tournaments" }),
  "post /api/tournaments": forAdmin("Create a tournament", { 201: "Codes" }, planSchema),
  "get /api/tournaments/{id}": { summary: "Its standings and live matches", answers: { 200: "Tournament" } },
  "get /api/tournaments/{id}/cross-table": { summary: "Who has beaten whom how often", answers: { 200: "CrossTable" } },
  "get /api/tournaments/{id}/results": {
    summary: "Its matches that have ended",
    query: resultQuerySchema,
    answers: { 200: "Results" },
  },
  "get /api/tournaments/{id}/export": forAdmin("The standings, with the roster's columns", { 200: "GradeBook" }),
  "post /api/tournaments/{id}/start": forAdmin("Start it, or start it again after finish", DONE),
  "post /api/tournaments/{id}/finish": forAdmin("Start no more of its matches", DONE),
  "post /api/tournaments/{id}/entrants": forAdmin("Add entrants", { 201: "Codes" }, newcomersSchema),
  "post /api/tournaments/{id}/withdraw": forAdmin("Withdraw an entrant", DONE, withdrawalSchema),
  "post /api/tournaments/{id}/recode": forAdmin("Replace entry codes", { 200: "Codes" }, recodingSchema),
  "post /api/tournaments/{id}/replay": forAdmin("Have a match played again", DONE, replaySchema),
  "get /api/admin/status": forAdmin("Rooms, tournaments and live matches", { 200: "Status" }),
  "get /api/admin/seats": forAdmin("The seats that are waiting or playing", { 200: "Seats" }),
  "delete /api/admin/seats/{handle}": { ...forAdmin("Take a seat away", DONE), query: kickQuerySchema },
  "post /api/admin/matches/{id}/end": forAdmin("Decide or abort a live match", DONE, endingSchema),
  "post /api/admin/matches/{id}/redact": forAdmin("Remove a chat line's text or a name", DONE, redactionSchema),
  "put /api/admin/rooms/{name}": forAdmin("Make or replace a room", { 200: "RoomSettings" }, roomSchema.partial()),
  "delete /api/admin/rooms/{name}": forAdmin("Make it a plain room again", DONE),
  "post /api/admin/token": forAdmin("Replace the admin token", { 200: "Token" }),
  "post /api/admin/drain": forAdmin("Start no more matches, and exit once that cuts none short", { 202: "Drain" }),
  "get /healthz": { summary: "Whether the gateway is answering", answers: { 200: "Health", 503: "Error" } },
  "get /metrics": { summary: "Metrics", answers: { 200: "Prometheus text format" } },
};

/** The OpenAPI document. Queries and bodies come from the very schemas that validate them. */
export function describeApi(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [route, operation] of Object.entries(OPERATIONS)) {
    const [method = "", path = ""] = route.split(" ");
    paths[path] = { ...paths[path], [method]: describeOperation(path, operation) };
  }
  const schemas = Object.fromEntries(Object.entries(ANSWERS).map(([name, shape]) => [name, jsonSchemaOf(shape)]));
  return {
    openapi: "3.1.0",
    info: { title: "Battleship gateway", version: "1" },
    paths,
    components: { schemas, securitySchemes: { admin: BEARER, entry: BEARER } },
  };
}

function describeOperation(path: string, { summary, query, body, needs, answers, types }: Operation): object {
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(query?.shape ?? {}).map(([name, shape]) => ({
    name,
    in: "query",
    schema: jsonSchemaOf(shape),
  }));
  const responses = Object.entries({ default: "Error", ...answers }).map(([status, answer]) => {
    const json = { "application/json": { schema: { $ref: `#/components/schemas/${answer}` } } };
    const textTypes = (status === "200" && types) || ["text/plain"];
    const text = Object.fromEntries(textTypes.map((type) => [type, { schema: { type: "string" } }]));
    return [status, { description: answer, ...(status !== "204" && { content: answer in ANSWERS ? json : text }) }];
  });
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    ...(body && { requestBody: { content: { "application/json": { schema: jsonSchemaOf(body) } } } }),
    ...(needs && { security: [{ [needs]: [] }] }),
    responses: Object.fromEntries(responses),
  };
}

function jsonSchemaOf(shape: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, { io: "input" });
  return schema;
}
