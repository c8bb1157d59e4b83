import { createInterface, type Interface } from "node:readline";
import { pressCtrlC } from "../exit.ts";
import { harmless, say } from "./text.ts";

const CLEAR = "\u001b[H\u001b[J";
const LOG_LINES = 8;
const FRAME_MS = 30;

/**
 * Boards, a few lines of story and a status line. A terminal is redrawn in place. A pipe gets each line once,
 * and the boards only when the caller says that they are worth printing.
 */
export class Screen {
  readonly #isLive = process.stdout.isTTY && process.env.TERM !== "dumb";
  #input: Interface | undefined;
  #picture: () => string[] = () => [];
  #heading: string[] = [];
  #log: string[] = [];
  #status = "";
  #frame: NodeJS.Timeout | undefined;

  /** Typed lines. readline swallows Ctrl-C at its prompt, so that is turned back into the usual signal. */
  listen(): Interface {
    const terminal = this.#isLive && process.stdin.isTTY;
    this.#input = createInterface({ input: process.stdin, output: terminal ? process.stdout : undefined, terminal });
    return this.#input
      .on("SIGINT", pressCtrlC)
      .on("line", () => this.#redrawSoon())
      .on("close", () => {
        this.#input = undefined;
      });
  }

  /** A line that stays above the boards. */
  heading(line: string): void {
    if (!this.#isLive) say(line);
    this.#heading = [harmless(line), ""];
  }

  show(picture: () => string[], isWorthPrinting = false): void {
    this.#picture = picture;
    if (!this.#isLive && isWorthPrinting) process.stdout.write(`${picture().join("\n")}\n`);
    this.#redrawSoon();
  }

  log(line: string | undefined): void {
    if (line === undefined) return;
    if (!this.#isLive) say(line);
    this.#log = [...this.#log.slice(1 - LOG_LINES), harmless(line)];
    this.#redrawSoon();
  }

  status(line: string, isWorthPrinting = true): void {
    if (!this.#isLive && isWorthPrinting && line && line !== this.#status) say(line);
    this.#status = line;
    this.#redrawSoon();
  }

  close(): void {
    this.#input?.close();
    this.#status = "";
    this.#redraw();
  }

  #redrawSoon(): void {
    if (this.#isLive) this.#frame ??= setTimeout(() => this.#redraw(), FRAME_MS);
  }

  #redraw(): void {
    clearTimeout(this.#frame);
    this.#frame = undefined;
    if (!this.#isLive) return;
    const { columns, rows } = process.stdout;
    const picture = [...this.#heading, ...this.#picture()];
    const fitting = Math.max(2, rows - picture.length - 5);
    const log = this.#log.slice(-fitting).map((line) => line.slice(0, 3 * (columns || 80)));
    process.stdout.write(
      `${CLEAR}${[...picture, "", ...log, "", harmless(this.#status)].join("\n")}${this.#status && "\n"}`,
    );
    if (!this.#input?.terminal) return;
    // readline would move up to where it last drew the prompt, which the redraw has wiped.
    Object.assign(this.#input, { prevRows: 0 }).prompt(true);
  }
}
