import { mkdirSync, mkdtempSync, realpathSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fillCommand, type Values } from "./command.ts";
import { type Copying, copyFolder, isInside, SCRATCH_PREFIX } from "./copy-folder.ts";
import { RunningProgram } from "./running-program.ts";

const open = new Set<Scratch>();
process.on("exit", () => {
  for (const scratch of open) scratch.discard();
});

/**
 * A temporary copy of a folder, and the programs that run in it. A student's programs are always started here, so
 * that relative paths work, the original files stay as they are, and no process outlives ours. It is not a sandbox.
 */
export class Scratch {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), SCRATCH_PREFIX)));
  readonly #programs: RunningProgram[] = [];

  /** Without a source, the folder starts empty. */
  constructor(source?: string, copying: Copying = "quick") {
    open.add(this);
    if (source !== undefined) copyFolder(source, this.folder, copying);
  }

  /** Never writes through a link, whether that is the file itself or a folder above it, so no original is changed. */
  write(name: string, content: string | Uint8Array): void {
    const path = join(this.folder, name);
    this.#makeOwnFolder(dirname(path));
    rmSync(path, { force: true });
    writeFileSync(path, content);
  }

  /** Creates the folder if it is missing. If it is a link to somewhere else, a copy takes the link's place. */
  #makeOwnFolder(path: string): void {
    if (isInside(path, this.folder)) return;
    this.#makeOwnFolder(dirname(path));
    mkdirSync(path, { recursive: true });
    const real = realpathSync(path);
    if (isInside(this.folder, real)) return;
    unlinkSync(path);
    mkdirSync(path);
    copyFolder(real, path, "quick");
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
