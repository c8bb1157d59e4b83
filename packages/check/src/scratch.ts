import { cpSync, lstatSync, mkdtempSync, readdirSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const PREFIX = "battleship-check-";
/** A student's project is far smaller. A file counts as a block at least. */
const COPY_BUDGET = 32 * 1024 * 1024;
const BLOCK = 8192;

/** A new folder with a copy of the current one, so that a relative command works and the originals stay as they are. */
export function makeScratch(): string {
  const folder = mkdtempSync(join(tmpdir(), PREFIX));
  const entries = readdirSync(".", { withFileTypes: true }).filter(
    ({ name }) => name !== ".git" && !name.startsWith(PREFIX),
  );
  let budget = COPY_BUDGET;
  for (const entry of entries.toSorted((a, b) => Number(b.isFile()) - Number(a.isFile()))) {
    const [from, to] = [resolve(entry.name), join(folder, entry.name)];
    const size =
      folder.startsWith(from) || entry.name === "node_modules" ? Number.POSITIVE_INFINITY : sizeOf(from, budget);
    // What is too large to copy is linked, since the program may need it.
    if (size > budget) symlinkSync(from, to, "junction");
    else cpSync(from, to, { recursive: true, filter: (path) => isCopyable(path) });
    if (size <= budget) budget -= size;
  }
  return folder;
}

function isCopyable(path: string): boolean {
  const stats = lstatSync(path);
  return stats.isFile() || stats.isDirectory() || stats.isSymbolicLink();
}

/** Stops counting once it is past the limit. What cannot be read cannot be copied either. */
function sizeOf(path: string, limit: number): number {
  try {
    const stats = lstatSync(path);
    let size = Math.max(BLOCK, stats.size);
    for (const name of stats.isDirectory() ? readdirSync(path) : []) {
      if (size > limit) break;
      size += sizeOf(join(path, name), limit - size);
    }
    return size;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}
