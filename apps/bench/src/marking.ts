// How long a person waits for `check`, `grade` and `arena`, in milliseconds on the wall clock. It needs Python and a JDK.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Sample } from "./meter.ts";
import { timeEach } from "./one-offs.ts";
import { BATTLESHIP, scratchFolder } from "./servers.ts";
import type { Work } from "./works.ts";

/** The text of each file, by its path. */
type Files = Readonly<Record<string, string>>;

const run = promisify(execFile);
const textOf = (path: string): string => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const programs = (...names: string[]): Files =>
  Object.fromEntries(names.map((name) => [name, textOf(`apps/cli/test/programs/${name}`)]));
const exampleIn = (language: string): string =>
  textOf("docs/bots.md").split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";

const PYTHON_PAIR = programs("server.py", "client.py");
const JAVA_SERVER = programs("Referee.java");
const JAVA_CLIENT = programs("Player.java");
const EXAMPLE_BOTS = { "own.mjs": exampleIn("js"), "bot.py": exampleIn("python") };

function folderWith(files: Files): string {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** Exit status 1 is not an error here: `check` gives it for a program with a fault, which these programs have. */
function timeIn(cwd: string, args: readonly string[]): Promise<Sample> {
  return timeEach([args], () =>
    run(process.execPath, [BATTLESHIP, ...args], { cwd }).catch((error) => {
      if (error.code !== 1 || error.stdout === "") throw error;
    }),
  );
}

/** The program is compiled before the clock starts. */
async function checkJava(kind: string, files: Files, command: string): Promise<Sample> {
  const cwd = folderWith(files);
  await run("javac", Object.keys(files), { cwd });
  return timeIn(cwd, ["check", kind, "--run", command]);
}

async function gradeCopies(kind: string, files: Files, count: number): Promise<Sample> {
  const copies = Array.from({ length: count }, (_, student) =>
    Object.entries(files).map(([name, text]) => [`${student}/${name}`, text]),
  );
  const { cost } = await timeIn(folderWith(Object.fromEntries(copies.flat())), ["grade", ".", "--kind", kind]);
  return { cost: cost / count };
}

function arena(strategy: string, games: number, ...flags: string[]): () => Promise<Sample> {
  return () => timeIn(folderWith(EXAMPLE_BOTS), ["arena", strategy, "--games", `${games}`, "--seed", "7", ...flags]);
}

export const CHECK: Work = {
  title: "One check of a program that the checker starts",
  unit: "ms",
  entrants: {
    "--list, which starts no program": () => timeIn(scratchFolder(), ["check", "http-server", "--list"]),
    "http-server in Python": () => timeIn(folderWith(PYTHON_PAIR), ["check", "http-server"]),
    "http-client in Python": () => timeIn(folderWith(PYTHON_PAIR), ["check", "http-client"]),
    "tcp-server in Java": () => checkJava("tcp-server", JAVA_SERVER, "java Referee {port}"),
    "tcp-client in Java": () => checkJava("tcp-client", JAVA_CLIENT, "java Player {host} {port}"),
  },
};

export const GRADE: Work = {
  title: "Grading, for each submission",
  unit: "ms",
  entrants: {
    "3 Python pairs": () => gradeCopies("10x10", PYTHON_PAIR, 3),
    "24 Python pairs": () => gradeCopies("10x10", PYTHON_PAIR, 24),
    "3 Java servers": () => gradeCopies("cse132", JAVA_SERVER, 3),
    "24 Java servers": () => gradeCopies("cse132", JAVA_SERVER, 24),
  },
};

export const ARENA: Work = {
  title: "One run of the arena",
  unit: "ms",
  entrants: {
    "hunt, 10 games": arena("hunt", 10),
    "hunt, 1,000 games": arena("hunt", 1000),
    "density, 1,000 games": arena("density", 1000),
    "a module, 10 games": arena("own.mjs", 10),
    "a module, 1,000 games": arena("own.mjs", 1000),
    "a module, 4 games on 50×50": arena("own.mjs", 4, "--rows", "50", "--cols", "50"),
    "a Python program, 10 games": arena("exec:python3 bot.py {seed}", 10),
    "a Python program, 1,000 games": arena("exec:python3 bot.py {seed}", 1000),
  },
};
