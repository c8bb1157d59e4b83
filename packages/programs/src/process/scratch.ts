import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fillCommand, type Values } from "./command.ts";
import { type Copying, copyFolder, SCRATCH_PREFIX } from "./copy-folder.ts";
import { RunningProgram } from "./running-program.ts";

const open = new Set<Scratch>();
process.on("exit", () => {
  for (const scratch of open) scratch.discard();
});

/**
 * A temporary copy of a folder, and the programs that run in it. It is the one way to start someone's program, so
 * that a relative command works, the originals stay as they are, and nothing outlives us. It is not a sandbox.
 */
export class Scratch {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)));
  readonly #programs: RunningProgram[] = [];

  /** With no source it is empty. */
  constructor(source?: string, copying: Copying = "quick") {
    open.add(this);
    if (source !== undefined) copyFolder(source, this.folder, copying);
  }

  /** Replaces the file and does not write into it, since it may be a link to the original. */
  write(name: string, content: string | Uint8Array): void {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    writeFileSync(path, content);
  }

  /** Starts a shell command, in which `{name}` stands for that value. */
  start(command: string, values: Values = {}, input?: string): RunningProgram {
    if (!open.has(this)) throw new Error("the scratch folder has been removed");
    const program = new RunningProgram(fillCommand(command, values), this.folder, input);
    this.#programs.push(program);
    return program;
  }

  /** Stops its programs, waits until their ports are free, and removes the folder. */
  async close(): Promise<void> {
    await Promise.all(this.#programs.map((program) => program.stop()));
    this.discard();
  }

  /** As `close`, for when there is no time to wait. */
  discard(): void {
    if (!open.delete(this)) return;
    for (const program of this.#programs) program.kill();
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A program has locked something in it. That must not keep the other programs from being stopped.
    }
  }
}
