import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { portsOf } from "./listeners.ts";
import { type ProcessTree, startTree } from "./process-tree.ts";
import { within } from "./within.ts";

const KEPT_CHARACTERS = 16 * 1024;
/** Past this much output a program is read slowly, so that an endless loop of prints costs us little. */
const FLOOD_CHARACTERS = 1024 * 1024;
const FLOOD_PAUSE_MS = 10;
/** The wait for a program's last output. A child that outlives the program can hold its pipes open for ever. */
const DRAIN_MS = 200;
const LAST_LINES = 6;
const LAST_CHARACTERS = 1500;
const ERROR_LINE = /^\S.{0,80}?(rror|Exception)( \[\w+\])?(:|$)/;

/** The errors of a program that cannot even be loaded, whatever files and ports it is given. */
const UNLOADABLE = /^(Syntax|Indentation|Tab|Import|ModuleNotFound)Error\b|: (command )?not found$/m;

/** One run of someone's program, with everything that it starts. `Scratch.start` makes one. */
export class RunningProgram {
  /** Resolves when the program has ended, by itself or not, and its output has been read. */
  readonly exited: Promise<void>;
  /** The end of what it printed: to each stream, and to both in order. */
  readonly output = { stdout: "", stderr: "", both: "" };
  readonly #tree: ProcessTree;
  readonly #child: ChildProcess;
  #printed = 0;
  #hasExited = false;
  #wasStopped = false;
  #isKilled = false;

  /** `input` is typed to it, and then its input ends. Without that, the input stays open as a terminal's would. */
  constructor(command: string, cwd: string, input?: string) {
    this.#tree = startTree(command, cwd);
    const { child } = this.#tree;
    this.#child = child;
    child.stdin?.on("error", () => {});
    if (input !== undefined) child.stdin?.end(input);
    const drained = Promise.all([this.#keep(child.stdout, "stdout"), this.#keep(child.stderr, "stderr")]);
    this.exited = once(child, "exit")
      .catch((error) => this.#add("stderr", `${error.message}\n`))
      .then(() => within(DRAIN_MS, drained))
      .then(() => {
        this.#hasExited = true;
      });
  }

  get hasExited(): boolean {
    return this.#hasExited;
  }

  /** Its exit status or the signal that ended it. Null while it runs, and if it was we who stopped it. */
  get status(): number | string | null {
    return this.#wasStopped ? null : (this.#child.exitCode ?? this.#child.signalCode);
  }

  get hasFailed(): boolean {
    return Boolean(this.status);
  }

  /** Whether it is blocked, so that more time would not help it. Only Linux can tell, and elsewhere this is false. */
  get isAsleep(): boolean {
    return this.#tree.isAsleep();
  }

  /** Whether its output shows that it never got to run, as with a syntax error. */
  get couldNotLoad(): boolean {
    return UNLOADABLE.test(this.lastLines);
  }

  /** The ports on which it listens. If `wanted` is among them, others may be left out. */
  async ports(wanted: number): Promise<number[]> {
    return this.#child.pid === undefined ? [] : portsOf(this.#child.pid, wanted);
  }

  /** Java and Node print an error's message above its stack trace, so that line is added if it was cut off. */
  get lastLines(): string {
    const last = plainLines(this.output.both.slice(-LAST_CHARACTERS)).slice(-LAST_LINES);
    const error = plainLines(this.output.stderr).findLast((line) => ERROR_LINE.test(line));
    const isCutOff = error !== undefined && !last.some((line) => ERROR_LINE.test(line));
    return [...(isCutOff ? [error.slice(0, LAST_CHARACTERS), "…"] : []), ...last].join("\n");
  }

  /** The end of what it printed, as a sentence for a report. */
  get lastWords(): string {
    return this.lastLines && `Its last output:\n${this.lastLines}`;
  }

  /** A fault of this program, followed by its last output. */
  explain(fault: string): string {
    return `${fault} ${this.lastWords}`.trim();
  }

  /** Says whether it ended by itself in that time. */
  async endsWithin(ms: number): Promise<boolean> {
    await within(ms, this.exited);
    return this.#hasExited;
  }

  kill(): void {
    if (this.#isKilled) return;
    this.#isKilled = true;
    this.#wasStopped = this.status === null;
    this.#tree.kill();
  }

  async stop(): Promise<void> {
    this.kill();
    await this.exited;
    for (const stream of this.#child.stdio) stream?.destroy();
  }

  async #keep(stream: Readable | null, name: "stdout" | "stderr"): Promise<void> {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      this.#add(name, text);
      if (this.#printed < FLOOD_CHARACTERS) return;
      stream.pause();
      setTimeout(() => stream.resume(), FLOOD_PAUSE_MS);
    });
    if (stream) await once(stream, "close").catch(() => {});
  }

  #add(name: "stdout" | "stderr", text: string): void {
    this.#printed += text.length;
    for (const part of [name, "both"] as const) this.output[part] = (this.output[part] + text).slice(-KEPT_CHARACTERS);
  }
}

/** A program's output without its colours and empty lines. */
export function plainLines(output: string): string[] {
  const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
  return lines.map((line) => line.replaceAll("\t", "  ").trimEnd()).filter(Boolean);
}
