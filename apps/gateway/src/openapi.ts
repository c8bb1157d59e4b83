import { chatSchema, seatOptionsSchema, stateQuerySchema } from "@battleship/http";
import { z } from "zod";
import { eventsQuerySchema, listQuerySchema, roomQuerySchema } from "./match-api.ts";
import { ANSWERS } from "./openapi-shapes.ts";

interface Operation {
  readonly summary: string;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  readonly isAdmin?: boolean;
  /** For each status, the name of its JSON shape or a description of its text. */
  readonly answers: Readonly<Record<string, string>>;
  /** The media types of a success that is not JSON. The default is plain text. */
  readonly types?: readonly string[];
}

const REFUSED_IN_TEXT = "The cause of a refusal; the Error-Code header names its kind";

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
  "get /api/matches/{id}/fleets": { summary: "The referee's view", isAdmin: true, answers: { 200: "Fleets" } },
  "get /api/room": { summary: "A room's rules and TCP port", query: roomQuerySchema, answers: { 200: "Room" } },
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
    components: { schemas, securitySchemes: { admin: { type: "http", scheme: "bearer" } } },
  };
}

function describeOperation(path: string, { summary, query, body, isAdmin, answers, types }: Operation): object {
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
    ...(isAdmin && { security: [{ admin: [] }] }),
    responses: Object.fromEntries(responses),
  };
}

function jsonSchemaOf(shape: z.ZodType): object {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, { io: "input" });
  return schema;
}
