import { isUtf8 } from "node:buffer";
import { accept, messageOf, type Result, refuse } from "@battleship/core";
import * as z from "zod";
import type { SeatOptions } from "../contract.ts";
import { SHAPE_NAMES } from "../wire/shapes.ts";

const MAX_WAIT_SECONDS = 60;

/** Headers that mean something to a client, a proxy or a browser. */
const STANDARD_HEADER =
  /^((content|access-control|cross-origin|sec|proxy|accept|x-accel|x-content|x-frame|x-sendfile|set-cookie|if)(-.*)?|set-cookie2|age|allow|alt-svc|authorization|cache-control|clear-site-data|connection|cookie|date|etag|expires|host|keep-alive|last-modified|link|location|nel|pragma|refresh|report(ing)?-.*|retry-after|server|service-worker-allowed|.*-policy|strict-transport-security|te|trailer|transfer-encoding|upgrade|vary|via|warning|www-authenticate)$/i;

const template = z
  .string()
  .max(200)
  .regex(/^[ -~]*$/, "must be printable ASCII");

export const seatOptionsSchema = z
  .strictObject({
    name: z.string().optional().describe("The player's name, up to 256 bytes."),
    room: z.string().optional().describe("A room's name, up to 256 bytes. Without it, the public room."),
    board: z.string().optional().describe("A board file's text. With neither board nor server, the fleet is random."),
    server: z
      .strictObject({
        port: z.int().min(1024).max(65535),
        host: z
          .string()
          .regex(/^[\w.:-]{1,253}$/, "must be a host name or an address")
          .optional()
          .describe("Needs the admin token."),
        fire: z.enum(SHAPE_NAMES).optional().describe("Fixes the request shape."),
      })
      .optional()
      .describe("The player's own 10×10 server, at the address that sends this request."),
    port: z.boolean().optional().describe("Opens a seat port."),
    reply: z
      .strictObject({
        miss: template,
        hit: template,
        sink: template,
        header: z
          .string()
          .regex(/^[\w-]{1,64}$/, "must be a header name")
          .refine((name) => !STANDARD_HEADER.test(name), "must not be a standard header")
          .optional(),
      })
      .optional()
      .describe("This client's wording of results, with {x}, {y} and {ship}."),
    vs: z.string().optional().describe("A bot strategy to play at once. A room's own bot outweighs it."),
    attended: z
      .boolean()
      .optional()
      .describe("The seat is paired only while a state?wait= or a held shot of its own is open."),
    group: z.string().optional().describe("Seats that share this text, up to 256 bytes, never meet each other."),
    entry: z.string().optional().describe("A tournament's entry code. It outweighs name, room, vs and group."),
  })
  .refine(
    ({ board, server }) => board === undefined || !server,
    "give board or server, not both",
  ) satisfies z.ZodType<SeatOptions>;

export const chatSchema = z.strictObject({ text: z.string() });

export const stateQuerySchema = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(MAX_WAIT_SECONDS)
    .default(0)
    .describe("Seconds to wait for an opponent or a chat line."),
});

/** Refuses with every field at fault. */
export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Result<Value, "bad-request"> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return accept(parsed.data);
  const causes = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  return refuse("bad-request", causes.join("; "));
}

export function validateJson<Value>(schema: z.ZodType<Value>, body: Buffer | undefined): Result<Value, "bad-request"> {
  if (body && !isUtf8(body)) return refuse("bad-request", "the body is not UTF-8, which is the one encoding of JSON");
  try {
    return validate(schema, JSON.parse(body?.toString().trim() || "{}"));
  } catch (error) {
    return refuse("bad-request", `the body is not JSON: ${messageOf(error)}`);
  }
}
