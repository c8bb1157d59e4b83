import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, parse } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { quote } from "../process/command.ts";
import { DESCRIPTION_FILE, type Description, readDescription } from "./description.ts";

/** The assignment's own invocation. */
const ARGUMENTS = { server: "{port} {board}", client: "{host} {port} {x} {y}" } as const;
export type Side = keyof typeof ARGUMENTS;

const NODE = [quote(process.execPath)];
/** For each kind of source file, the commands that may run it. */
const INTERPRETERS: Readonly<Record<string, readonly string[]>> = {
  ".py": ["python3", "python", "py"],
  ".js": NODE,
  ".mjs": NODE,
  ".cjs": NODE,
  ".java": ["java"],
  ".rb": ["ruby"],
};
const PYTHON_2 = /^(import|from) +(\w*HTTPServer|SocketServer|httplib|urllib2|urlparse)\b|^\s*print +["'\w]/m;
/** pyenv runs a version that is not the chosen one only when it is named. */
const PYTHON_2_COMMANDS = ["python2", "python2.7", "PYENV_VERSION=2.7 python2"];
const VIRTUAL_PYTHONS = [".venv", "venv"].flatMap((name) => [
  join(name, "bin", "python"),
  join(name, "Scripts", "python.exe"),
]);
const MANAGED_PYTHON = /pyenv\/versions\/|(asdf|mise)\/installs\//;
const VERSION_FILES = [".python-version", ".tool-versions"];

/** What each test of an interpreter gave. A class has many folders, and each test starts a process. */
const answers = new Map<string, string | undefined>();

/** What to run in a folder: what its owner wrote down, and otherwise the assignment's own invocation. */
export function findPrograms(folder: string, flags: Description): Result<Description> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return refuse("no-folder", `${folder} is not a folder; give the folder that holds your programs`);
  const written = readDescription(folder, flags);
  if (!written.ok) return written;
  const found = { ...written.value };
  if (found.tcpClient && (found.client || found.server))
    return refuse("two-players", "tcpClient plays by itself, so it cannot go with a 10×10 server or client");
  // In a folder with CSE 132 commands, a file called Server or Client belongs to those, and is not a 10×10 program.
  for (const side of found.tcpClient || found.tcpServer ? [] : (["server", "client"] as const)) {
    const command = found[side] === undefined ? usualCommand(folder, side) : accept(found[side]);
    if (!command.ok) return command;
    found[side] = command.value;
  }
  if (found.server || found.client || found.tcpServer || found.tcpClient) return accept(found);
  return refuse(
    "no-programs",
    `${folder} has no server.py or client.py. Give your commands with --server and --client (for CSE 132, --tcp-client or --tcp-server), or in a ${DESCRIPTION_FILE}`,
  );
}

/** The assignment's own invocation of the folder's server or client. Nothing if it has none. */
export function usualCommand(folder: string, side: Side): Result<string | undefined> {
  const sources = readdirSync(folder).filter(
    (name) =>
      Object.hasOwn(INTERPRETERS, extname(name)) &&
      !name.startsWith(".") &&
      statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
  );
  const named = (fits: (name: string) => boolean): string[] =>
    sources.filter((file) => fits(parse(file).name.toLowerCase()));
  const exact = named((name) => name === side);
  const [file, ...others] =
    exact.length > 0 ? exact : named((name) => name.includes(side) && !/(^|_)test|test$/.test(name));
  if (!file) return accept(undefined);
  const mend = `give its command with --${side}, or in a ${DESCRIPTION_FILE}`;
  if (others.length > 0) return refuse("unclear", `the ${side} may be ${[file, ...others].join(" or ")}; ${mend}`);

  const interpreter = interpreterFor(folder, file);
  if (interpreter) return accept(`${interpreter} ${quote(file)} ${ARGUMENTS[side]}`);
  return refuse(
    "no-interpreter",
    `${file} needs ${INTERPRETERS[extname(file)]?.[0]}, which is not on the PATH; install it, or ${mend}`,
  );
}

function interpreterFor(folder: string, file: string): string | undefined {
  const usual = INTERPRETERS[extname(file)] ?? [];
  if (extname(file) !== ".py") return usual.find((command) => isInstalled(command, folder));
  const own = VIRTUAL_PYTHONS.filter((path) => existsSync(join(folder, path)));
  const isOld = PYTHON_2.test(readFileSync(join(folder, file), "utf8"));
  for (const command of [...own, ...(isOld ? PYTHON_2_COMMANDS : []), ...usual]) {
    const path = answerTo(`${command} -c "import sys; print(sys.executable)"`, folder)?.trim();
    // A version manager's wrapper script takes longer to start than Python itself, and the client is started often.
    if (path !== undefined) return MANAGED_PYTHON.test(path) ? quote(path) : command;
  }
  return undefined;
}

/** It runs the command, because Windows and pyenv both put commands on the PATH that only print an error. */
export function isInstalled(interpreter: string, cwd: string, flag = "--version"): boolean {
  return answerTo(`${interpreter} ${flag}`, cwd) !== undefined;
}

/** What a command prints, if it succeeds. */
function answerTo(command: string, cwd: string): string | undefined {
  const isLocal = [...VIRTUAL_PYTHONS, ...VERSION_FILES].some((name) => existsSync(join(cwd, name)));
  const key = [command, process.env.PATH, isLocal && cwd].join("\0");
  if (!answers.has(key)) {
    const { status, stdout } = spawnSync(command, { cwd, shell: true, encoding: "utf8", input: "", timeout: 30_000 });
    answers.set(key, status === 0 ? stdout : undefined);
  }
  return answers.get(key);
}
