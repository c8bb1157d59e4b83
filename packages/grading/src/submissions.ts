import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { DESCRIPTION_FILE, isClutter } from "@battleship/programs";

export interface Submission {
  readonly name: string;
  readonly folder: string;
}

export interface Listing {
  readonly submissions: readonly Submission[];
  /** The files beside them, which are not graded. */
  readonly strays: readonly string[];
}

const PROGRAM = /^(server|client)\.\w+$/i;
const SYSTEM_FILE = /^(Thumbs\.db|desktop\.ini)$/i;
const BY_NAME = new Intl.Collator("en", { numeric: true });

export function submissionAt(folder: string): Result<Submission> {
  return isFolder(folder)
    ? accept({ name: basename(resolve(folder)), folder })
    : refuse("no-folder", `${folder} is not a folder. If it is an archive, unpack it first`);
}

/** Each subfolder is a submission, but for the one to which the grader writes its `reports`. */
export function listSubmissions(folder: string, reports?: string): Result<Listing> {
  const whole = submissionAt(folder);
  if (!whole.ok) return whole;
  try {
    const entries = readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !isClutter(name) && !SYSTEM_FILE.test(name))
      .filter(({ name }) => reports === undefined || resolve(reports) !== resolve(folder, name))
      .map((entry) => ({
        name: entry.name,
        folder: join(folder, entry.name),
        isSubmission: entry.isDirectory() || isFolder(join(folder, entry.name)),
      }))
      .sort((a, b) => BY_NAME.compare(a.name, b.name));
    const submissions = entries
      .filter(({ isSubmission }) => isSubmission)
      .map(({ name, folder }) => ({ name, folder }));
    const strays = entries.filter(({ isSubmission }) => !isSubmission).map(({ name }) => name);
    // One student's own folder has its programs at the top, and its subfolders hold pictures and the like.
    const isOneSubmission =
      strays.some(isProgram) && !submissions.some(({ folder }) => existsSync(folder) && holdsProgram(folder));
    if (isOneSubmission) return accept({ submissions: [whole.value], strays: [] });
    if (submissions.length > 0) return accept({ submissions, strays });
    return refuse(
      "no-submissions",
      `${folder} has no subfolders. Unpack each submission into a folder of its own there`,
    );
  } catch (error) {
    return refuse("unreadable", messageOf(error));
  }
}

function isProgram(name: string): boolean {
  return PROGRAM.test(name) || name === DESCRIPTION_FILE;
}

function holdsProgram(folder: string): boolean {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).some((path) => isProgram(basename(path)));
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
