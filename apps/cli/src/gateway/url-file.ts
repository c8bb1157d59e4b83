// A gateway notes its URL in its data folder. The operator's commands then act on that folder's gateway, and not on
// whichever one has the usual port.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "@battleship/files";

const URL_FILE = "url";

export function writeUrlFile(dataFolder: string, url: string): void {
  writeFileSync(join(dataFolder, URL_FILE), `${url}\n`);
}

export function readUrlFile(dataFolder: string): URL | null {
  const text = readText(join(dataFolder, URL_FILE));
  return text.ok ? URL.parse(text.value.trim()) : null;
}
