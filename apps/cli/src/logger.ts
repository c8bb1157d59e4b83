import { createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type Logger, pino } from "pino";
import { prettyFactory } from "pino-pretty";
import { harmless } from "./terminal/text.ts";

/** Past this much unwritten log, lines are dropped: a stalled reader of the log must not stall play. */
const MOST_UNWRITTEN = 16 * 1024 * 1024;
/** Lines are gathered for this long, so that a busy gateway makes few writes. */
const GATHER_MS = 50;
/** How long a stop waits for a slow reader of the log. */
const LAST_LINES_MS = 1000;

export interface Log {
  readonly log: Logger;
  /** Sends the gathered lines to standard output, without waiting for it to be written. */
  flush(): void;
  /** Sends the last lines, waits a moment for them to be written, and says whether they were. */
  finish(): Promise<boolean>;
}

/**
 * Logs JSON lines to standard output, or readable lines if that is a terminal. Control codes in users' text are spelled
 * out in both, since a log file may be shown on a terminal later. A line that cannot be written is dropped. That is why
 * this does not use pino's own destination, which would try again for ever.
 */
export function openLog(level: string): Log {
  const output = outputThatNeverBlocks();
  const format = process.stdout.isTTY ? readableLines() : (line: string): string => `${harmless(line.trimEnd())}\n`;
  let gathered = "";

  function flush(): void {
    if (gathered && output.writableLength < MOST_UNWRITTEN) output.write(gathered);
    gathered = "";
  }

  function write(line: string): void {
    if (!gathered) setTimeout(flush, GATHER_MS).unref();
    gathered += format(line);
  }

  async function finish(): Promise<boolean> {
    flush();
    const written = new Promise<boolean>((resolve) => output.write("", () => resolve(true)));
    return Promise.race([written, sleep(LAST_LINES_MS, false)]);
  }

  return { log: pino({ level }, { write }), flush, finish };
}

function outputThatNeverBlocks(): Writable {
  const { stdout } = process;
  // On Windows, Node waits for the reader of a pipe. A file stream does its waiting on another thread.
  if (process.platform === "win32" && !stdout.isTTY) {
    return createWriteStream("", { fd: stdout.fd, autoClose: false }).on("error", () => {});
  }
  // Node writes to a terminal synchronously, so Ctrl-S or a stalled SSH session would stop every match.
  if (stdout.isTTY) (stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(false);
  return stdout;
}

function readableLines(): (line: string) => string {
  const pretty = prettyFactory({ singleLine: true, ignore: "pid,hostname", translateTime: "SYS:HH:MM:ss" });
  const harmlessValue = (key: string, value: unknown): unknown =>
    typeof value === "string" && key !== "stack" ? harmless(value) : value;
  return (line) => pretty(JSON.parse(line, harmlessValue));
}
