import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A program that removes the folder in its argument once its input closes, which is when its parent has ended. */
const REMOVER = `process.stdin.resume().on("close", () =>
  fs.rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 }))`;

export interface TemporaryFolder {
  readonly path: string;
  /** Removes it now, where the system allows that. */
  remove(): void;
}

/**
 * Makes a folder for a journal that is not to be kept. The folder is removed when the process ends, at the latest.
 *
 * Our SQLite binding leaves a closed database's files open until its statements have been garbage-collected, and
 * Windows cannot remove an open file. So on Windows a second process waits for this one to end, and then removes it.
 */
export function makeTemporaryFolder(prefix: string): TemporaryFolder {
  const path = mkdtempSync(join(tmpdir(), prefix));
  if (process.platform === "win32") {
    const remover = spawn(process.execPath, ["-e", REMOVER, path], {
      cwd: tmpdir(),
      detached: true,
      windowsHide: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    remover.unref();
    if (remover.stdin instanceof Socket) remover.stdin.unref();
    return { path, remove() {} };
  }
  const remove = (): void => {
    process.off("exit", remove);
    rmSync(path, { recursive: true, force: true });
  };
  process.on("exit", remove);
  return { path, remove };
}
