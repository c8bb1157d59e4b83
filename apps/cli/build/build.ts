// Builds dist/: the command, the web page, and the typed client with its declarations.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type BuildOptions, build } from "esbuild";

const DIST = "dist";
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

function buildCommand(): Promise<unknown> {
  return build({
    ...forNode,
    entryPoints: { battleship: "apps/cli/src/main.ts" },
    splitting: true,
    external: ["@photostructure/sqlite"],
    loader: { ".css": "text" },
  });
}

function buildPage(): Promise<unknown> {
  cpSync("apps/web/public", join(DIST, "web"), { recursive: true });
  return build({ ...common, entryPoints: { "web/page": "apps/web/src/main.tsx" }, minify: true, target: "es2023" });
}

/** RxJS stays outside, so that users' operators and our Observables are of one copy. */
function buildClient(): Promise<unknown> {
  const entry = "packages/client/src/index.ts";
  return Promise.all([
    build({ ...forNode, entryPoints: { client: entry }, external: ["rxjs"] }),
    build({ ...common, entryPoints: { "client.browser": entry }, external: ["rxjs"] }),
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
chmodSync(join(DIST, "battleship.js"), 0o755);
