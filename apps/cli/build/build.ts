// Builds dist/: the command, the web page, and the typed client with its declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

const DIST = "dist";
const BIN = join(DIST, "battleship.cjs");
const TYPES = join(DIST, "types");
const COMMANDS = "apps/cli/src/commands";
const CLIENT = "packages/client/src/index.ts";
const LATE_COMMAND = /commands\/(?!client)\w+\.ts$/;

const AS_MODULE: BuildOptions = { format: "esm", outdir: DIST };
const AS_NODE_MODULE: BuildOptions = {
  ...AS_MODULE,
  platform: "node",
  target: "node20.19",
  // What dependencies that are CommonJS expect to find.
  define: { __filename: "import.meta.filename" },
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
};

const loadCommandsLate: Plugin = {
  name: "load-commands-late",
  setup: ({ onResolve }) =>
    onResolve({ filter: /commands\// }, ({ path }) =>
      LATE_COMMAND.test(path) ? { path: `./${basename(path, ".ts")}.js`, external: true } : null,
    ),
};

const BUNDLES: BuildOptions[] = [
  // `battleship client` runs once for every shot, so it shares one small CommonJS file, which Node starts fastest,
  // with the command line. The other commands are modules that are loaded when they run.
  { entryPoints: ["apps/cli/src/main.ts"], outfile: BIN, platform: "node", minify: true, plugins: [loadCommandsLate] },
  {
    ...AS_NODE_MODULE,
    entryPoints: readdirSync(COMMANDS)
      .map((file) => `${COMMANDS}/${file}`)
      .filter((path) => LATE_COMMAND.test(path)),
    splitting: true,
    external: ["@photostructure/sqlite"],
    loader: { ".css": "text" },
  },
  // These run in a process or a thread of their own.
  {
    ...AS_NODE_MODULE,
    entryPoints: ["apps/cli/src/strategies/module-host.ts", "apps/cli/src/arena/arena-thread.ts"],
    entryNames: "[name]",
  },
  { ...AS_MODULE, entryPoints: { "web/page": "apps/web/src/main.tsx" }, minify: true, target: "es2023" },
  // RxJS stays outside the client, so that users' operators and our Observables are of one copy.
  { ...AS_NODE_MODULE, entryPoints: { index: CLIENT }, external: ["rxjs"] },
  { ...AS_MODULE, entryPoints: { "index.browser": CLIENT }, external: ["rxjs"] },
];

/** The bundles hold other people's code, whose licences must travel with it. */
function writeLicences(inputs: readonly string[]): void {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [
      `== ${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(join(folder, file), "utf8")),
    ].join("\n\n");
  });
  writeFileSync(join(DIST, "THIRD-PARTY-LICENSES.txt"), notices.join("\n\n"));
}

/** The workspaces are not installed with the package, so their names become relative paths. */
function writeDeclarations(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "packages/client"], { stdio: "inherit" });
  for (const name of readdirSync(TYPES, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".d.ts"),
  )) {
    const path = join(TYPES, name);
    const relinked = readFileSync(path, "utf8").replaceAll(
      /"@battleship\/(\w+)(?:\/(\w+))?"/g,
      (_, workspace, entry = "index") => {
        const target = relative(dirname(path), join(TYPES, workspace, "src", entry)).replaceAll("\\", "/");
        return `"./${target}.ts"`;
      },
    );
    writeFileSync(path, relinked.replaceAll(/\.ts"/g, '.js"'));
  }
}

rmSync(DIST, { recursive: true, force: true });
cpSync("apps/web/public", join(DIST, "web"), { recursive: true });
const built = await Promise.all(
  BUNDLES.map((options) => build({ ...options, bundle: true, metafile: true, logLevel: "warning" })),
);
writeLicences(built.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
writeDeclarations();
chmodSync(BIN, 0o755);
