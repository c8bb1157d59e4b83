import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCE_NAME = /\.(py|[cm]?js|ts|java|rb|go|rs|c|cc|cpp|cs|sh)$/i;
const MAX_SOURCE_BYTES = 256 * 1024;
const DEEPEST = 8;
/** What tools leave behind, and nobody wrote. */
const CLUTTER = /^(\.|(__MACOSX|__pycache__|node_modules|venv)$)/;

export function isClutter(name: string): boolean {
  return CLUTTER.test(name);
}

/** The path from a folder to each file in its top `levels`. Links to folders are not followed. */
export function filesIn(folder: string, levels = DEEPEST): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !isClutter(name) && !name.includes("\ufffd"),
  );
  return entries.flatMap((entry) => {
    if (!entry.isDirectory()) return [entry.name];
    return levels > 1 ? filesIn(join(folder, entry.name), levels - 1).map((path) => join(entry.name, path)) : [];
  });
}

/** The text of each source file in the folder, read as Latin-1 so that any bytes can be searched. */
export function sourcesIn(folder: string, levels?: number): Map<string, string> {
  const paths = filesIn(folder, levels).filter((path) => SOURCE_NAME.test(path));
  return new Map(paths.map((path) => [path, sourceAt(join(folder, path))]));
}

/** The text of the source files that a command names. Use it only for hints, never for a verdict. */
export function sourceOf(folder: string, command: string): string {
  const words = [...command.matchAll(/"([^"]+)"|'([^']+)'|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c ?? "");
  return words.map((word) => sourceAt(join(folder, word))).join("\n");
}

function sourceAt(path: string): string {
  const stats = SOURCE_NAME.test(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MAX_SOURCE_BYTES ? readFileSync(path, "latin1") : "";
}
