import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { scratch } from "../../../apps/gateway/test/rig.ts";
import { replyFor } from "../src/dialect/replies.ts";
import { findPrograms, learnPair, openProject, Pair } from "../src/index.ts";

export const BLANK = "__________\n".repeat(10);

/** A folder with these files in it. Its name has what a shell would trip over. */
export function folderOf(files) {
  const folder = join(scratch(), "ada's lab 1");
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A student's folder with the test pair in it. `logged` gives the rest of each line that its programs have logged. */
export function pairFolder(quirks = {}, files = { "opponent_board.txt": BLANK }) {
  const log = join(scratch(), "log");
  const folder = folderOf({ "quirks.json": JSON.stringify({ ...quirks, log }), ...files });
  cpSync(fileURLToPath(new URL("pair", import.meta.url)), folder, { recursive: true });
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n") : []);
  const logged = (word) => lines().flatMap((line) => (line.startsWith(word) ? [line.slice(word.length + 1)] : []));
  return { folder, logged };
}

/** One that has been killed and not yet reaped does not count. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Learns the dialect of the test pair with these quirks. */
export async function learn(quirks, { files = undefined, flags = {}, timeoutMs = 20_000 } = {}) {
  const { folder, logged } = pairFolder(quirks, files);
  const project = (await openProject(folder, findPrograms(folder, flags).value, timeoutMs)).value;
  onTestFinished(project.close);
  const told = [];
  const dialect = await learnPair(project, (text) => told.push(text));
  return { ...dialect, verdicts: new Pair(project, dialect, () => {}).verdicts, told: told.join("\n"), logged };
}

export const BOTH_RIGHT = { server: "agrees", client: "understood" };
export const bodyFor = ({ replies }, outcome) => replyFor(replies, { col: 5, row: 7 }, outcome).split("\r\n\r\n")[1];
