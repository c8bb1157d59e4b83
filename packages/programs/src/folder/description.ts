import { existsSync } from "node:fs";
import { join } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { readJson } from "@battleship/files";
import * as z from "zod";
import { isInside } from "../process/copy-folder.ts";

export const DESCRIPTION_FILE = "battleship.json";

const command = z
  .string("must be a command, in quotes")
  // A command that is copied from a web page has no-break spaces, at which a shell would not split it.
  .overwrite((text) => text.replaceAll("\u00a0", " "))
  .trim()
  .min(1, "is empty")
  .regex(/^(\P{Cc}|\n)*$/u, "has a control code in it; write a backslash as \\\\");
const PORT = "must be a port, from 1 to 65535";
const port = z
  .union([z.number(), z.string()], PORT)
  .pipe(z.coerce.number<string | number>(PORT).int(PORT).min(1, PORT).max(65535, PORT));

const fields = z
  .strictObject({
    build: command,
    server: command,
    client: command,
    clientInput: z.string("must be text, in quotes"),
    board: z
      .string("must be a file's name, in quotes")
      .refine(
        (name) => /[^./\\]/.test(name) && !/^([a-z]:)?[/\\]/i.test(name) && isInside("a", join("a", name)),
        "must name a file inside the folder",
      ),
    serverPort: port,
    clientPort: port,
    tcpServer: command,
    tcpClient: command,
  })
  .partial();

/** How to run a folder's programs. */
export type Description = z.infer<typeof fields>;

const DESCRIPTION_FIELDS = fields.keyof().options;

const PLACEHOLDERS: Partial<Record<keyof Description, readonly string[]>> = {
  server: ["port", "board"],
  client: ["host", "port", "x", "y", "x1", "y1", "board"],
  clientInput: ["host", "port", "x", "y", "x1", "y1", "board"],
  tcpServer: ["port"],
  tcpClient: ["name", "host", "port"],
};

/** The folder's `battleship.json`, if it has one, in which each flag replaces the field of its name. */
export function readDescription(folder: string, flags: Description): Result<Description> {
  const path = join(folder, DESCRIPTION_FILE);
  const written = existsSync(path) ? readJson(path) : accept({});
  if (!written.ok) return refuse("bad-description", `${path}: ${written.message}`);
  const fromFile = checkDescription(written.value, `${path}: `);
  if (!fromFile.ok) return fromFile;
  const given = DESCRIPTION_FIELDS.flatMap((name) => (flags[name] === undefined ? [] : [[name, flags[name]]]));
  const fromFlags = checkDescription(Object.fromEntries(given), "");
  return fromFlags.ok ? accept({ ...fromFile.value, ...fromFlags.value }) : fromFlags;
}

/** `place` goes before each message, to say where the description was written. */
export function checkDescription(written: unknown, place: string): Result<Description> {
  const parsed = fields.safeParse(written);
  const faults = parsed.success ? strangePlaceholders(parsed.data) : parsed.error.issues.map(explain);
  return parsed.success && faults.length === 0
    ? accept(parsed.data)
    : refuse("bad-description", place + faults.join("; "));
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys")
    return `there is no field ${issue.keys.join(" or ")}; the fields are ${DESCRIPTION_FIELDS.join(", ")}`;
  return issue.path.length > 0
    ? `${issue.path.join(".")} ${issue.message}`
    : 'it must be one object, as in { "server": "…" }';
}

function strangePlaceholders(description: Description): string[] {
  return DESCRIPTION_FIELDS.flatMap((field) => {
    const known = PLACEHOLDERS[field];
    // `${name}` is a shell variable, and not one of our placeholders.
    const used = [...`${description[field] ?? ""}`.matchAll(/(?<!\$)\{(\w+)\}/g)];
    const strange = used.find(([, name = ""]) => known && !known.includes(name));
    return strange ? [`${field} has ${strange[0]}, and can have only {${known?.join("}, {")}}`] : [];
  });
}
