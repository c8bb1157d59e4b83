import { once } from "node:events";
import type { Readable } from "node:stream";
import { type ProcessTree, plainLines, startTree, within } from "@battleship/programs";
import { Deadline } from "@battleship/sockets";
import { excerpt } from "./strategist.ts";

/** Text that runs on for longer than this without a line break is shown as it is, and not kept. */
const LONGEST_LINE = 1024 * 1024;
/** A program may print answers before it is asked, and they are queued. No game needs more than this many. */
const MOST_WAITING = 20_000;
const KEPT_CHARACTERS = 2000;
/** How long to wait for the last output after an exit. A child of the strategy could hold the pipes open for ever. */
const DRAIN_MS = 200;
/** A process has finished starting when it is asleep at this many looks in a row. */
const ASLEEP_LOOKS = 5;
const LOOK_MS = 10;
/** Only Linux shows whether a process is asleep. Elsewhere its start is taken to last this long. */
const GUESSED_START_MS = 500;

/** Splits a line of standard output into an answer, if it has one, and the text that is only to be shown. */
export type LineReader<Answer> = (line: string) => { readonly answer?: Answer; readonly shown: string };

export type Heard<Answer> = { readonly answer: Answer } | "late" | "ended";

/** A strategy's process: lines of JSON go in, answers come out, and all else that it prints is shown to the user. */
export class Conversation<Answer> {
  /** Resolves when the process has ended and its output has been read. */
  readonly ended: Promise<void>;
  readonly #tree: ProcessTree;
  readonly #readLine: LineReader<Answer>;
  readonly #output: NodeJS.WritableStream;
  readonly #answers: Answer[] = [];
  #unfinishedLine = "";
  #printed = "";
  #hasEnded = false;
  #wake: (() => void) | undefined;

  constructor(command: string, readLine: LineReader<Answer>, output: NodeJS.WritableStream) {
    this.#readLine = readLine;
    this.#output = output;
    this.#tree = startTree(command);
    const { child } = this.#tree;
    // Writing to a process that has ended fails. That error is ignored, since `hear` reports the ending.
    child.stdin?.on("error", () => {});
    const drained = Promise.all([
      readAll(child.stdout, (text) => this.#read(text)),
      readAll(child.stderr, (text) => this.#show(text, process.stderr)),
    ]);
    this.ended = once(child, "exit")
      .catch((error) => this.#show(`${error.message}\n`, process.stderr))
      .then(() => within(DRAIN_MS, drained))
      .then(() => {
        if (this.#unfinishedLine) this.#read("\n");
        this.#hasEnded = true;
        this.#tree.kill();
        for (const stream of child.stdio) stream?.destroy();
        this.#wake?.();
      });
  }

  /** Whether it can be asked a question: the process is running, and is not still busy with an earlier one. */
  get isReady(): boolean {
    return !this.#hasEnded && !this.#wake;
  }

  /** Its exit status, or the signal that ended it. */
  get status(): number | string | null {
    return this.#tree.child.exitCode ?? this.#tree.child.signalCode;
  }

  /** The last line that it has printed since the last question, other than an answer. */
  get lastLine(): string | undefined {
    const line = plainLines(this.#printed + this.#unfinishedLine.slice(-KEPT_CHARACTERS)).at(-1);
    return line && excerpt(line.trim());
  }

  /** Waits until the process has ended, or has finished starting and waits for a question. */
  async settle(longestMs: number): Promise<void> {
    const until = performance.now() + (process.platform === "linux" ? longestMs : GUESSED_START_MS);
    for (let looks = 0; looks < ASLEEP_LOOKS && !this.#hasEnded && performance.now() < until; ) {
      await within(LOOK_MS, this.ended);
      looks = this.#tree.isAsleep() ? looks + 1 : 0;
    }
    if (this.status !== null) await this.ended;
  }

  tell(question: object): void {
    this.#printed = "";
    this.#tree.child.stdin?.write(`${JSON.stringify(question)}\n`);
  }

  endInput(): void {
    this.#tree.child.stdin?.end();
  }

  /** Waits for its next answer. */
  async hear(ms: number): Promise<Heard<Answer>> {
    if (this.#answers.length === 0 && !this.#hasEnded) {
      let deadline: Deadline | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        deadline = new Deadline(ms, resolve);
      });
      deadline?.stop();
      this.#wake = undefined;
    }
    const answer = this.#answers.shift();
    if (answer !== undefined) return { answer };
    return this.#hasEnded ? "ended" : "late";
  }

  kill(): void {
    this.#tree.kill();
  }

  #read(text: string): void {
    const lines = (this.#unfinishedLine + text).split("\n");
    this.#unfinishedLine = lines.pop() ?? "";
    let toShow = "";
    for (const line of lines) {
      const { answer, shown } = this.#readLine(line);
      toShow += shown;
      if (answer !== undefined && this.#answers.length < MOST_WAITING) this.#answers.push(answer);
    }
    if (this.#unfinishedLine.length > LONGEST_LINE) {
      toShow += this.#unfinishedLine;
      this.#unfinishedLine = "";
    }
    if (toShow) this.#show(toShow, this.#output);
    if (this.#answers.length > 0) this.#wake?.();
  }

  #show(text: string, stream: NodeJS.WritableStream): void {
    this.#printed = (this.#printed + text).slice(-KEPT_CHARACTERS);
    stream.write(text);
  }
}

async function readAll(stream: Readable | null, onText: (text: string) => void): Promise<void> {
  if (stream) await once(stream.setEncoding("utf8").on("data", onText), "close").catch(() => {});
}

/** Why no answer came, worded to continue "the strategy …". */
export function describeSilence(heard: "late" | "ended", { status }: Conversation<unknown>, ms: number): string {
  if (heard === "late") return `gave no answer within ${ms / 1000} s (see --move-timeout)`;
  return `ended without an answer, ${typeof status === "number" ? "with exit status" : "by"} ${status}`;
}
