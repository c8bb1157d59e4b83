// The commands that build and start a CSE 132 server from a folder of Java sources, as an IDE would have done.
import { isUtf8 } from "node:buffer";
import { delimiter, dirname, parse } from "node:path";
import { accept, type Result, refuse } from "@battleship/core";
import { type Description, filesIn, isInstalled, quote, sourcesIn } from "@battleship/programs";

interface JavaFile {
  readonly path: string;
  readonly text: string;
  /** The text without its comments and strings. */
  readonly code: string;
  readonly packageName: string;
  readonly types: readonly string[];
}

const COMMENT_OR_STRING = /\/\*.*?\*\/|\/\/[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/gs;
/** These flags make a short run of the JVM much cheaper, and leave no files behind when it is killed. */
const QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

export function javaServerIn(folder: string): Result<Description> {
  const files = [...sourcesIn(folder)]
    .filter(([path]) => path.endsWith(".java"))
    .map(([path, text]) => javaFile(path, text));
  const [main, ...rivals] = likeliestMains(files);
  if (!main) return refuse("no-programs", "there is no Java class with a main method that opens a ServerSocket");
  if (rivals.length > 0) {
    const names = [main, ...rivals].map(({ path }) => path).sort();
    return refuse("unclear", `the server may be ${names.join(" or ")}; give build and tcpServer in a battleship.json`);
  }
  if (!isInstalled("javac", folder, "-version"))
    return refuse("no-interpreter", "javac is not on the PATH; install a JDK");

  // The rest of the folder, such as tests and other labs, need not compile.
  const needed = neededBy(main, files);
  const jars = filesIn(folder).filter((path) => path.endsWith(".jar"));
  const classPath = quote([".", ...jars.sort(), process.env.CLASSPATH].filter(Boolean).join(delimiter));
  const encoding = needed.every(({ text }) => isUtf8(Buffer.from(text, "latin1"))) ? "UTF-8" : "ISO-8859-1";
  const sources = needed.map(({ path }) => quote(`./${path}`)).join(" ");
  const mainClass = [main.packageName, parse(main.path).name].filter(Boolean).join(".");
  return accept({
    build: `javac -J${QUICK_JVM.join(" -J")} -nowarn -proc:none -encoding ${encoding} -cp ${classPath} -d . ${sources}`,
    tcpServer: `java ${QUICK_JVM.join(" ")} -cp ${classPath} ${quote(mainClass)} {port}`,
  });
}

function javaFile(path: string, text: string): JavaFile {
  const code = text.replaceAll(COMMENT_OR_STRING, " ");
  const types = [...code.matchAll(/\b(?:class|interface|enum|record)\s+(\w+)/g)].map(([, name = ""]) => name);
  return { path, text, code, types, packageName: /\bpackage\s+([\w.]+)/.exec(code)?.[1] ?? "" };
}

/** The main classes that use a ServerSocket, narrowed down by each clue in turn unless that would leave none. */
function likeliestMains(files: readonly JavaFile[]): JavaFile[] {
  const uses = (main: JavaFile, pattern: RegExp): boolean =>
    neededBy(main, files).some(({ text }) => pattern.test(text));
  const mains = files.filter((file) => /\bvoid\s+main\s*\(/.test(file.code) && uses(file, /ServerSocket/));
  const clues: ((main: JavaFile) => boolean)[] = [
    (main) => uses(main, /PlayerFires/),
    ({ path }) => !/test|client|player/i.test(parse(path).name),
    ({ path }) => /server/i.test(parse(path).name),
  ];
  return clues.reduce((left, clue) => (left.some(clue) ? left.filter(clue) : left), mains);
}

/** A file and all the files whose types it uses, directly or not. Of two types with one name, the nearer is taken. */
function neededBy(main: JavaFile, files: readonly JavaFile[]): JavaFile[] {
  const needed = new Set([main]);
  for (const user of needed) {
    const isVisible = ({ packageName }: JavaFile): boolean =>
      packageName === user.packageName || (packageName !== "" && user.code.includes(`${packageName}.`));
    const visible = files.filter(isVisible);
    for (const word of new Set(user.code.match(/\w+/g))) {
      if (user.types.includes(word)) continue;
      const owners = visible.filter(({ types }) => types.includes(word));
      const rank = ({ path }: JavaFile): number =>
        2 * Number(dirname(path) === dirname(user.path)) + Number(parse(path).name === word);
      const [owner] = owners.sort((a, b) => rank(b) - rank(a));
      if (owner) needed.add(owner);
    }
  }
  return [...needed];
}
