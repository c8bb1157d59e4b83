import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { makeTemporaryFolder } from "../src/temporary-folder.ts";

/** Windows cannot remove a journal while this process lives, so there the tests' folders go when it ends. */
const keptUntilExit = process.platform === "win32" ? makeTemporaryFolder("battleship-tests-").path : undefined;

/** A new folder for one test. */
export function scratch() {
  const folder = mkdtempSync(join(keptUntilExit ?? tmpdir(), "battleship-test-"));
  if (!keptUntilExit) onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
