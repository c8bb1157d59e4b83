// An archive from Windows can unpack to names that are not UTF-8. Node opens those only by their bytes.
import { isUtf8 } from "node:buffer";
import { copyFileSync, lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { isClutter, Scratch } from "@battleship/programs";

/** In a name that is not UTF-8, each byte above 127 is written as in a URL, such as %82. */
function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replaceAll(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
}

export function entriesOf(folder: Buffer): { name: string; path: Buffer }[] {
  return readdirSync(folder, "buffer")
    .map((bytes) => ({ name: nameOf(bytes), path: Buffer.concat([folder, Buffer.from(sep), bytes]) }))
    .filter(({ name }) => !isClutter(name));
}

function hasNonUtf8Name(path: Buffer): boolean {
  return (
    !isUtf8(path) || (lstatSync(path).isDirectory() && entriesOf(path).some((entry) => hasNonUtf8Name(entry.path)))
  );
}

/** Makes a copy of the folder in which every name is UTF-8. Returns undefined if the folder needs no such copy. */
export function withUtf8Names(folder: Buffer): Scratch | undefined {
  if (!hasNonUtf8Name(folder)) return undefined;
  const scratch = new Scratch();
  copy(folder, scratch.folder);
  return scratch;
}

function copy(from: Buffer, to: string): void {
  for (const { name, path } of entriesOf(from)) {
    const stats = lstatSync(path);
    if (stats.isFile()) copyFileSync(path, join(to, name));
    if (!stats.isDirectory()) continue;
    mkdirSync(join(to, name));
    copy(path, join(to, name));
  }
}
