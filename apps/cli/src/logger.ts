import { type Logger, pino } from "pino";
import { prettyFactory } from "pino-pretty";
import { harmless } from "./terminal/text.ts";

/** Past this much unwritten log, lines are dropped: a stalled reader of the log must not stall play. */
const MAX_UNWRITTEN = 16 * 1024 * 1024;

/** JSON lines, or readable ones on a terminal. Either may reach a terminal in the end, so both are made harmless. */
export function makeLogger(level: string): Logger {
  if (!process.stdout.isTTY) {
    const destination = pino.destination({
      sync: false,
      minLength: 8192,
      periodicFlush: 100,
      maxLength: MAX_UNWRITTEN,
    });
    return pino({ level, hooks: { streamWrite: (line) => `${harmless(line.trimEnd())}\n` } }, destination);
  }
  const pretty = prettyFactory({ singleLine: true, ignore: "pid,hostname", translateTime: "SYS:HH:MM:ss" });
  const harmlessValue = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "stack" ? harmless(value) : value;
  return pino({ level }, { write: (line) => void process.stdout.write(pretty(JSON.parse(line, harmlessValue))) });
}
