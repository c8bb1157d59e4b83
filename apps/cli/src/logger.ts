import { type Logger, pino } from "pino";
import { prettyFactory } from "pino-pretty";
import { harmless } from "./terminal/text.ts";

/** Past this much unwritten log, lines are dropped: a stalled reader of the log must not stall play. */
const MOST_UNWRITTEN = 16 * 1024 * 1024;
/** Lines are gathered for this long, so that a busy gateway makes few writes. */
const GATHER_MS = 50;

export interface Log {
  readonly log: Logger;
  /** Sends the gathered lines to standard output, without waiting for it to be written. */
  flush(): void;
}

/**
 * Logs JSON lines to standard output, or readable lines if that is a terminal. Control codes in users' text are spelled
 * out in both, since a log file may be shown on a terminal later. A line that cannot be written is dropped. That is why
 * this does not use pino's own destination, which would try again for ever.
 */
export function openLog(level: string): Log {
  const { stdout } = process;
  const format = stdout.isTTY ? readableLines() : (line: string): string => `${harmless(line.trimEnd())}\n`;
  let gathered = "";

  function flush(): void {
    if (gathered && stdout.writableLength < MOST_UNWRITTEN) stdout.write(gathered);
    gathered = "";
  }

  function write(line: string): void {
    if (!gathered) setTimeout(flush, GATHER_MS).unref();
    gathered += format(line);
  }

  // Node writes to a terminal synchronously, so Ctrl-S or a stalled SSH session would stop every match.
  if (stdout.isTTY) (stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(false);
  return { log: pino({ level }, { write }), flush };
}

function readableLines(): (line: string) => string {
  const pretty = prettyFactory({ singleLine: true, ignore: "pid,hostname", translateTime: "SYS:HH:MM:ss" });
  const harmlessValue = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "stack" ? harmless(value) : value;
  return (line) => pretty(JSON.parse(line, harmlessValue));
}
