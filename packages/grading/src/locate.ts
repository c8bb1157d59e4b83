// Finds a submission's programs, however deep an archive has put them.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Kind } from "@battleship/check";
import { accept, type Refusal, type Result, refuse } from "@battleship/core";
import {
  DESCRIPTION_FILE,
  type Description,
  isClutter,
  readDescription,
  sourcesIn,
  usualCommand,
} from "@battleship/programs";
import { javaServerIn } from "./java.ts";
import type { Assignment } from "./rubric.ts";

export interface Located {
  readonly folder: string;
  readonly description: Description;
  /** Why a program that the assignment asks for has no command. */
  readonly lacks: Partial<Record<Kind, Refusal>>;
  /** What the instructor should know about how the programs were chosen. */
  readonly doubts: readonly string[];
}

const ARCHIVE = /\.(zip|tar|t?gz|7z|rar)$/i;
/** Notepad adds `.txt` to a name without showing it. */
const SAVED_AS_TEXT = /^(server|client)\.\w+\.txt$/i;
/** Some tools unpack an archive from Windows with each path as one name, such as `lab5\server.py`. */
const FLATTENED = /\\.*(server|client)/i;
const PAIR_NAME = /server|client/i;
const SET_ASIDE = /old|backup/i;
const ABOUT_BATTLESHIP = /board|hit=|ship/i;

/** `flags` are the instructor's commands, which take precedence over the submission's battleship.json. */
export function locate(submission: string, assignment: Assignment, flags: Description): Result<Located> {
  const [folder = submission, ...rivals] = programFolders(submission, assignment);
  const written = readDescription(folder, flags);
  if (!written.ok) return written;
  const description = { ...written.value };
  const lacks: Located["lacks"] = {};

  if (assignment === "cse132") {
    const java = description.tcpServer ? undefined : javaServerIn(folder);
    if (java?.ok) Object.assign(description, java.value, description.build && { build: description.build });
    else if (java) lacks["tcp-server"] = java;
  } else {
    for (const side of (["server", "client"] as const).filter((side) => !description[side])) {
      const command = usualCommand(folder, side);
      if (command.ok && command.value) description[side] = command.value;
      else lacks[`http-${side}`] = command.ok ? refuse("no-programs", `there is no ${side}.py`) : command;
    }
  }
  const names = readdirSync(folder).sort();
  const isLacking = Object.keys(lacks).length > 0;
  const archive = isLacking && names.find((name) => ARCHIVE.test(name));
  const misnamed = isLacking && names.find((name) => SAVED_AS_TEXT.test(name));
  const doubts = [
    rivals.length > 0 && `${rivals.length + 1} folders hold programs, and ${basename(folder)} was graded`,
    rivals.length === 0 && assignment === "10x10" && otherVersionIn(folder),
    archive && `${archive} was not unpacked`,
    misnamed && `${misnamed} has the wrong file extension`,
    names.some((name) => FLATTENED.test(name)) &&
      "its file names have backslashes, so unpack its archive with another tool",
  ];
  return accept({ folder, description, lacks, doubts: doubts.flatMap((doubt) => doubt || []) });
}

/** A student may have put the final version in a subfolder, and left an earlier one on top. */
function otherVersionIn(folder: string): string | undefined {
  const sources = sourcesIn(folder);
  const [path] =
    [...sources].find(([path, text]) => {
      const above = PAIR_NAME.test(basename(path)) ? sources.get(basename(path)) : undefined;
      return above !== undefined && above !== text && ABOUT_BATTLESHIP.test(text) && !SET_ASIDE.test(dirname(path));
    }) ?? [];
  return path && `${path} is another version, which was not graded`;
}

/** The folders that may hold the submission's programs, with the one that is graded first. */
export function programFolders(submission: string, assignment: Assignment): string[] {
  const top = withoutWrappers(submission);
  const found = assignment === "10x10" && !existsSync(join(top, DESCRIPTION_FILE)) ? pairFolders(top) : [];
  return found.length > 0 ? found : [top];
}

/** Goes down through each folder that has one subfolder and no program of its own. */
function withoutWrappers(folder: string): string {
  const [only, ...others] = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && !isClutter(entry.name),
  );
  if (!only || others.length > 0 || existsSync(join(folder, DESCRIPTION_FILE))) return folder;
  const inner = join(folder, only.name);
  const isWorthEntering = sourcesIn(inner).size > 0 || existsSync(join(inner, DESCRIPTION_FILE));
  return isWorthEntering && sourcesIn(folder, 1).size === 0 ? withoutWrappers(inner) : folder;
}

/** The folders that are likeliest to hold the pair. A whole course's repository has other servers and clients too. */
function pairFolders(top: string): string[] {
  const programs = [...sourcesIn(top)].filter(([path]) => PAIR_NAME.test(basename(path)));
  const fitting = programs.filter(([, text]) => ABOUT_BATTLESHIP.test(text));
  const folders = [...new Set((fitting.length > 0 ? fitting : programs).map(([path]) => dirname(path)))].sort();
  const depthOf = (path: string): number => (path === "." ? 0 : path.split(sep).length);
  const least = Math.min(...folders.map(depthOf));
  return folders.filter((path) => depthOf(path) === least).map((path) => join(top, path));
}
