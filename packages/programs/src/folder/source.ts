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

/** Each source file in the top `levels` of a folder, by its path from there. Bytes are Latin-1 text here. */
export function sourcesIn(folder: string, levels = DEEPEST, under = ""): Map<string, string> {
  const entries = readdirSync(join(folder, under), { withFileTypes: true }).filter(({ name }) => !isClutter(name));
  return new Map(
    entries.flatMap((entry): [string, string][] => {
      const name = join(under, entry.name);
      if (entry.isDirectory()) return levels > 1 ? [...sourcesIn(folder, levels - 1, name)] : [];
      const text = sourceAt(join(folder, name));
      return text ? [[name, text]] : [];
    }),
  );
}

/** The text of the source files that a command names. It can hint at why a program acts as it does, and no more. */
export function sourceOf(folder: string, command: string): string {
  const words = [...command.matchAll(/"([^"]+)"|'([^']+)'|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c ?? "");
  return words.map((word) => sourceAt(join(folder, word))).join("\n");
}

function sourceAt(path: string): string {
  const stats = SOURCE_NAME.test(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MAX_SOURCE_BYTES ? readFileSync(path, "latin1") : "";
}
