import { isUtf8 } from "node:buffer";
import { type PathLike, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { accept, messageOf, type Result, refuse } from "@battleship/core";
import { DESCRIPTION_FILE, filesIn } from "@battleship/programs";
import { entriesOf } from "./non-utf8-names.ts";

export interface Submission {
  readonly name: string;
  /** Its folder, as bytes, since the name need not be UTF-8. */
  readonly path: Buffer;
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
    ? accept({ name: basename(resolve(folder)), path: Buffer.from(folder) })
    : refuse("no-folder", `${folder} is not a folder. If it is an archive, unpack it first`);
}

/** Each subfolder is a submission, except the `reports` folder that the grader itself writes. */
export function listSubmissions(folder: string, reports?: string): Result<Listing> {
  try {
    const whole = submissionAt(folder);
    if (!whole.ok) return whole;
    const entries = entriesOf(whole.value.path)
      .filter(
        ({ name }) => !SYSTEM_FILE.test(name) && (reports === undefined || resolve(reports) !== resolve(folder, name)),
      )
      .sort((a, b) => BY_NAME.compare(a.name, b.name));
    const submissions = entries.filter(({ path }) => isFolder(path));
    const strays = entries.filter((entry) => !submissions.includes(entry)).map(({ name }) => name);
    // If there are programs at the top and none in the subfolders, this is one student's folder and not a class's.
    if (strays.some(isProgram) && !submissions.some(mayHoldProgram))
      return accept({ submissions: [whole.value], strays: [] });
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

function mayHoldProgram({ path }: Submission): boolean {
  return !isUtf8(path) || filesIn(path.toString()).some((file) => isProgram(basename(file)));
}

function isFolder(path: PathLike): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
