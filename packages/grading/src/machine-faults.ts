// Recognises when this machine, and not the student's program, may be why a check failed. Much of this reads the
// program's output, which the student controls, so it is only ever a reason for review and never earns points.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { PORT_TAKEN } from "@battleship/check";
import { allListeners, sourcesIn } from "@battleship/programs";

/** Well-known packages. Any other missing module is more likely a file that the student did not hand in. */
const PYTHON_PACKAGES =
  "requests|urllib3|httpx|aiohttp|flask|bottle|django|fastapi|uvicorn|tornado|cherrypy|twisted|jinja2|numpy|pandas|bs4|tabulate|colorama|termcolor|_?tkinter|cgi";
const PYTHON_2_MODULES = "\\w*HTTPServer|SocketServer|httplib|urllib2|urlparse";
const TOOLS = "python[\\d.]*|javac?|node|npm|ruby|make|gcc|g\\+\\+|go|mvn|gradle";

/** What a program prints when the machine has let it down, and what to tell the instructor. */
const SIGNS: readonly (readonly [sign: RegExp, cause: string])[] = [
  [new RegExp(`No module named '?(${PYTHON_PACKAGES})\\b`), "this machine's Python lacks the module $1"],
  [
    new RegExp(`No module named '(${PYTHON_2_MODULES})'|Missing parentheses in call to 'print'`),
    "it is for Python 2, and this machine has no python2",
  ],
  [
    /cannot import name '\w+' from 'collections'|module '(collections|inspect)' has no attribute/,
    "it is for an older Python than this machine's",
  ],
  [/UnsupportedClassVersionError|class file has wrong version/, "it is for a newer Java than this machine's"],
  [/HeadlessException|no display name/, "it opens a window, and this machine has no display"],
  [new RegExp(`\\b(${TOOLS})'?(?:: (?:command )?not found| is not recognized)`), "$1 is not on this machine's PATH"],
  [/No space left on device|ENOSPC/, "this machine's disk is full"],
  [
    /Cannot allocate memory|Cannot fork|insufficient memory for the Java|Could not reserve enough space/,
    "this machine ran out of memory",
  ],
];

/** An idle machine starts Node in about a twentieth of this time. */
const SLOW_START_MS = 1000;

/** The fault of the machine that a program's output shows, if it shows one. */
export function machineFaultIn(output: string): string | undefined {
  for (const [sign, cause] of SIGNS) {
    const found = sign.exec(output);
    if (found) return `its output suggests that ${cause.replace("$1", found[1] ?? "")}`;
  }
  return undefined;
}

/** The fixed port that kept a program from starting. Ask only while no submission is running, since it may hold one. */
export async function takenPort(folder: string, output: string): Promise<number | undefined> {
  if (!PORT_TAKEN.test(output)) return undefined;
  const numbers = new Set([...sourcesIn(folder).values()].flatMap((text) => text.match(/\b\d{4,5}\b/g) ?? []));
  return (await allListeners()).find(({ port }) => numbers.has(`${port}`))?.port;
}

/** Whether a good program could miss a time limit just now. It times a process that does nothing. */
export async function isOverloaded(): Promise<boolean> {
  return promisify(execFile)(process.execPath, ["-e", "0"], { timeout: SLOW_START_MS }).then(
    () => false,
    () => true,
  );
}
