import { MultiBar } from "cli-progress";
import { harmless } from "./terminal/text.ts";

const PLAIN_LINE_MS = 5000;

export interface Progress {
  advance(count: number): void;
  /** Prints a line without spoiling the bar. */
  log(line: string): void;
  close(): void;
}

/**
 * Shows how much work is done, on standard error: as a bar on a terminal, and otherwise as a line every few seconds.
 */
export function showProgress(total: number, things: string): Progress {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? asBar(total, things) : asLines(total, things);
}

function asBar(total: number, things: string): Progress {
  const format = `[{bar}] {value} of {total} ${things}, {duration_formatted}`;
  const bars = new MultiBar({ format, barsize: 30, clearOnComplete: true, linewrap: true, forceRedraw: true });
  const bar = bars.create(total, 0);
  return {
    advance: (count) => bar.increment(count),
    log(line) {
      bars.log(`${harmless(line)}\n`);
      bars.update();
    },
    close: () => bars.stop(),
  };
}

function asLines(total: number, things: string): Progress {
  let done = 0;
  const log = (line: string): void => void process.stderr.write(`${harmless(line)}\n`);
  const timer = setInterval(() => log(`${done} of ${total} ${things}`), PLAIN_LINE_MS);
  return {
    advance(count) {
      done += count;
    },
    log,
    close: () => clearInterval(timer),
  };
}
