import { MultiBar } from "cli-progress";
import { harmless } from "../terminal/text.ts";

const PLAIN_LINE_MS = 5000;

export interface Progress {
  advance(games: number): void;
  /** Prints a line without spoiling the bar. */
  log(line: string): void;
  close(): void;
}

/** Shows on standard error how many games have been played: as a bar on a terminal, and else as a line now and then. */
export function showProgress(total: number): Progress {
  return process.stderr.isTTY && process.env.TERM !== "dumb" ? asBar(total) : asLines(total);
}

function asBar(total: number): Progress {
  const format = "[{bar}] {value} of {total} games, {duration_formatted}";
  const bars = new MultiBar({ format, barsize: 30, clearOnComplete: true, linewrap: true, forceRedraw: true });
  const bar = bars.create(total, 0);
  return {
    advance: (games) => bar.increment(games),
    log(line) {
      bars.log(`${harmless(line)}\n`);
      bars.update();
    },
    close: () => bars.stop(),
  };
}

function asLines(total: number): Progress {
  let played = 0;
  const log = (line: string): void => void process.stderr.write(`${harmless(line)}\n`);
  const timer = setInterval(() => log(`${played} of ${total} games played`), PLAIN_LINE_MS);
  return {
    advance(games) {
      played += games;
    },
    log,
    close: () => clearInterval(timer),
  };
}
