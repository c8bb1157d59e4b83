import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { makeRequest, reasonPhraseOf, splitMessage } from "@battleship/http/wire";
import { fillCell, TELLING_CELLS } from "../dialect/request-form.ts";
import type { Trace } from "../dialect/understanding.ts";
import { RECORD_NAME } from "../folder/board-files.ts";
import { plainLines, type RunningProgram } from "../process/running-program.ts";
import { type ClientHabits, type ClientRun, runClient } from "./run-client.ts";
import type { Stage } from "./stage.ts";

/** Where a client is asked to fire while it is traced. */
export const TRACED_CELL = TELLING_CELLS[1];
const BOARD_NAME = new RegExp(`board|grid|${RECORD_NAME.source}`, "i");
const MAX_FILE_BYTES = 64 * 1024;
const DEEPEST = 3;
const PAGE = "/opponent_board.html";
const PAGE_MS = 1000;
const TIME = /\d\d?:\d\d:\d\d([.,]\d+)?|\d+\.\d{3,}/g;
/** A client that prompts for another shot finds its input at an end. That is our doing, and no crash of its own. */
const END_OF_INPUT = /EOFError|NoSuchElementException/;

export interface ClientTrace extends Trace {
  readonly run: ClientRun;
  /** The whole text of each board file that it changed. A file that it created has an empty `before`. */
  readonly rewritten: readonly { readonly name: string; readonly before: string; readonly after: string }[];
  /** Its own server's page of the opponent's board, afterward. */
  readonly page: readonly string[];
}

export function didCrash({ hasFailed, output }: RunningProgram): boolean {
  return hasFailed && output.stderr.trim() !== "" && !END_OF_INPUT.test(output.stderr);
}

/** Runs the client once on a fresh stage, gives it this reply, and notes all that it does. */
export async function traceClient(stage: Stage, habits: ClientHabits, reply: string): Promise<ClientTrace> {
  const { folder } = stage.scratch;
  const text = fillCell(reply, TRACED_CELL);
  const before = boardFilesIn(folder);
  const run = await runClient(stage, TRACED_CELL, habits, async () => text);
  const changed = [...boardFilesIn(folder)].filter(([name, content]) => before.get(name) !== content);
  const { output, status } = run.program;
  // A client that marks no file may have told its own server, which keeps the page.
  const pageRequest = makeRequest({ line: `GET ${PAGE}` }, "localhost");
  const page = changed.length === 0 ? await stage.server?.line.call(pageRequest, PAGE_MS) : undefined;

  const steady = (content: string): string[] =>
    plainLines(content.replaceAll(folder, "").replaceAll(`${run.port}`, "").replaceAll(TIME, ""));
  const printed = [...steady(output.stdout), ...steady(output.stderr), `exit_${status}`];
  const echoes = echoesOf(steady(text).join("\n"));
  return {
    run,
    rewritten: changed.map(([name, after]) => ({ name, before: before.get(name) ?? "", after })),
    files: changed.map(([name]) => name),
    page: page?.ok ? steady(splitMessage(page.value).body) : [],
    printed,
    ownWords: printed
      .map((line) => echoes.reduce<string>((rest, echo) => rest.replaceAll(echo, ""), line).trim())
      .filter(Boolean),
    recorded: changed.flatMap(([name, content]) => {
      const earlier = steady(before.get(name) ?? "");
      return steady(content).flatMap((line, index) => (line === earlier[index] ? [] : [`${name} ${index} ${line}`]));
    }),
    didCrash: didCrash(run.program) || !run.didFire,
  };
}

/** The parts of a reply that a client may print as they are, longest first. */
function echoesOf(reply: string): (string | RegExp)[] {
  const message = splitMessage(reply);
  const { headers, body } = message;
  const values = headers.filter(([name]) => name !== "content-length").map(([, value]) => value);
  const words = [reasonPhraseOf(message), ...values, ...body.split("\n")]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  // A short part such as "0" counts as repeated only where it stands as a word of its own.
  return words.map((part) => (/^\w{1,2}$/.test(part) ? new RegExp(`\\b${part}\\b`, "g") : part));
}

function boardFilesIn(folder: string, under = "", depth = 1): Map<string, string> {
  const entries = readdirSync(join(folder, under), { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const name = join(under, entry.name);
    if (entry.isDirectory()) return depth < DEEPEST ? [...boardFilesIn(folder, name, depth + 1)] : [];
    const size =
      entry.isFile() && BOARD_NAME.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.size;
    return size && size <= MAX_FILE_BYTES ? [[name, readFileSync(join(folder, name), "latin1")]] : [];
  });
  return new Map(entries);
}
