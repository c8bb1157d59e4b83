import {
  chmodSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";

export const SCRATCH_PREFIX = "battleship-scratch-";
const MIB = 1024 * 1024;
/** A student's own files are far smaller than `QUICK_BYTES`, and with their dependencies still fit in `WHOLE_MIB`. */
const QUICK_BYTES = 32 * MIB;
const WHOLE_MIB = 512;
/** Every file counts as at least this size, so that a huge number of tiny files also reaches the limit. */
const BLOCK = 8192;

/**
 * A `quick` copy links to installed dependencies and to whatever is too large, so a program could write through it.
 * A `whole` copy has no such links, and throws if the folder is too large for that.
 */
export type Copying = "quick" | "whole";

export function copyFolder(source: string, target: string, copying: Copying): void {
  const root = realpathSync(source);
  let budget = copying === "quick" ? QUICK_BYTES : WHOLE_MIB * MIB;

  function copy(from: string, to: string): void {
    const stats = statSync(from, { throwIfNoEntry: false });
    if (!stats) return;
    const real = lstatSync(from).isSymbolicLink() ? realpathSync(from) : undefined;
    const type = stats.isDirectory() ? "junction" : "file";
    if (real && isInside(root, real)) symlinkSync(join(target, relative(root, real)), to, type);
    // A linked file is copied, or the program would mark the original board. But an executable, such as a virtual
    // environment's Python, works only where it was installed.
    else if (real && (stats.isDirectory() || stats.mode & 0o111)) symlinkSync(real, to, type);
    else if (stats.isFile()) {
      copyFileSync(from, to);
      chmodSync(to, stats.mode | 0o200);
    } else if (stats.isDirectory()) {
      mkdirSync(to);
      for (const name of namesIn(from)) copy(join(from, name), join(to, name));
    }
  }

  const isFile = (name: string): number => Number(lstatSync(join(root, name)).isFile());
  for (const name of namesIn(root).sort((a, b) => isFile(b) - isFile(a))) {
    const [from, to] = [join(root, name), join(target, name)];
    const isInstalled = name === "node_modules" || existsSync(join(from, "pyvenv.cfg"));
    const size = copying === "quick" && isInstalled ? Number.POSITIVE_INFINITY : sizeOf(from, budget);
    if (size <= budget) {
      copy(from, to);
      budget -= size;
    } else if (copying === "whole")
      throw new Error(`cannot copy ${from}: it cannot be read, or takes the folder past ${WHOLE_MIB} MiB`);
    // Windows lets anyone link to a folder, but only an administrator link to a file.
    else if (process.platform === "win32" && isFile(name)) copy(from, to);
    else symlinkSync(from, to, "junction");
  }
}

/** Old archives leave names that are not UTF-8. Node cannot open those by the text that it gives us for them. */
function namesIn(folder: string): string[] {
  return readdirSync(folder).filter(
    (name) => name !== ".git" && !name.startsWith(SCRATCH_PREFIX) && !name.includes("\ufffd"),
  );
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Stops counting once it is past the limit. What cannot be read counts as infinite, since it cannot be copied. */
function sizeOf(path: string, limit: number): number {
  try {
    const stats = lstatSync(path);
    let size = Math.max(BLOCK, stats.size);
    for (const name of stats.isDirectory() ? namesIn(path) : []) {
      if (size > limit) break;
      size += sizeOf(join(path, name), limit - size);
    }
    return size;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}
