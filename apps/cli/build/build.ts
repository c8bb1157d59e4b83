// Builds dist/: the command, the web page, and the typed client with its declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

const DIST = "dist";
const BIN = join(DIST, "battleship.cjs");
const COMMANDS = "apps/cli/src/commands";
const TYPES = join(DIST, "types");
const common: BuildOptions = { bundle: true, format: "esm", outdir: DIST, logLevel: "warning" };
const forNode: BuildOptions = {
  ...common,
  platform: "node",
  target: "node20.19",
  define: { __filename: "import.meta.filename" },
  // Dependencies that are CommonJS require Node's own modules.
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
};

/**
 * `battleship client` runs once for every shot, so it shares one small CommonJS file with the command line,
 * which Node starts fastest. The other commands are modules that are loaded when they run.
 */
function buildCommand(): Promise<unknown> {
  const isLoadedLate = /commands\/(?!client)\w+\.ts$/;
  const loadLate: Plugin = {
    name: "load-late",
    setup: ({ onResolve }) =>
      onResolve({ filter: /commands\// }, ({ path }) =>
        isLoadedLate.test(path) ? { path: `./${basename(path, ".ts")}.js`, external: true } : null,
      ),
  };
  const commands = readdirSync(COMMANDS)
    .map((file) => `${COMMANDS}/${file}`)
    .filter((path) => isLoadedLate.test(path));
  return Promise.all([
    build({
      bundle: true,
      platform: "node",
      minify: true,
      entryPoints: ["apps/cli/src/main.ts"],
      outfile: BIN,
      plugins: [loadLate],
    }),
    build({
      ...forNode,
      entryPoints: commands,
      splitting: true,
      external: ["@photostructure/sqlite"],
      loader: { ".css": "text" },
    }),
  ]);
}

function buildPage(): Promise<unknown> {
  cpSync("apps/web/public", join(DIST, "web"), { recursive: true });
  return build({ ...common, entryPoints: { "web/page": "apps/web/src/main.tsx" }, minify: true, target: "es2023" });
}

/** RxJS stays outside, so that users' operators and our Observables are of one copy. */
function buildClient(): Promise<unknown> {
  const entry = "packages/client/src/index.ts";
  return Promise.all([
    build({ ...forNode, entryPoints: { index: entry }, external: ["rxjs"] }),
    build({ ...common, entryPoints: { "index.browser": entry }, external: ["rxjs"] }),
  ]);
}

/** The workspaces are not installed with the package, so their names become relative paths. */
function buildDeclarations(): void {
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
await Promise.all([buildCommand(), buildPage(), buildClient()]);
buildDeclarations();
chmodSync(BIN, 0o755);
