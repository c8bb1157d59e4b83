import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { makeScratch } from "./scratch.ts";

const OUTPUT_KEPT = 1500;

/** One run of the student's program, in a scratch folder of its own. */
export class RunningProgram {
  readonly folder = makeScratch();
  #child: ChildProcess | undefined;
  #exit: Promise<unknown> = Promise.resolve();
  #output = "";
  readonly #onExit = (): void => this.#discard();

  /** `{name}` in the command stands for that value. */
  start(command: string, values: Readonly<Record<string, string | number>>): this {
    const filled = command.replaceAll(/{(\w+)}/g, (whole, name) => `${values[name] ?? whole}`);
    // Its own process group lets the shell's children be ended with it. Input stays open, as a terminal's would.
    const child = spawn(filled, { cwd: this.folder, shell: true, detached: process.platform !== "win32" });
    const keep = (chunk: Buffer): void => {
      this.#output = (this.#output + chunk).slice(-OUTPUT_KEPT);
    };
    child.stdout.on("data", keep);
    child.stderr.on("data", keep);
    this.#child = child;
    this.#exit = once(child, "close").catch(keep);
    process.on("exit", this.#onExit);
    return this;
  }

  get exited(): Promise<unknown> {
    return this.#exit;
  }

  get hasFailed(): boolean {
    return Boolean(this.#child?.exitCode ?? this.#child?.signalCode);
  }

  /** The end of what it printed, as a sentence for a report. */
  get lastWords(): string {
    const lines = this.#output.trim().split("\n").slice(-6).join("\n");
    return lines && `Its last output:\n${lines}`;
  }

  async stop(): Promise<void> {
    process.off("exit", this.#onExit);
    this.#discard();
    // A grandchild that left the group could hold the pipes open for ever.
    await Promise.race([this.#exit, once(AbortSignal.timeout(1000), "abort")]);
  }

  #discard(): void {
    const pid = this.#child?.pid;
    try {
      if (pid) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // It had already gone.
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
