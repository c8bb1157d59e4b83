// Builds dist/: the command, the web page, and the typed client with its declarations.
import { chmodSync, cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { saveCompiledCode } from "./compiled-code.ts";
import { writeDeclarations } from "./declarations.ts";
import { licencesOf } from "./licences.ts";

const DIST = "dist";
const BIN = join(DIST, "battleship.cjs");
const COMMANDS = "apps/cli/src/commands";
const CLIENT = "packages/client/src/index.ts";

/**
 * The parts of the command that are loaded only when they are needed, by the name of their bundle. Each bundle has
 * its own copy of the code that it shares with the others, so `instanceof` does not work from one to another.
 */
const PARTS: Record<string, string> = {
  ...Object.fromEntries(readdirSync(COMMANDS).map((file) => [basename(file, ".ts"), join(COMMANDS, file)])),
  program: "apps/cli/src/program.ts",
  service: "apps/gateway/src/index.ts",
};

/** Turns each import of one of the parts into a call that loads its bundle. */
const loadPartsLate: Plugin = {
  name: "load-parts-late",
  setup(bundler) {
    const names = new Map(Object.entries(PARTS).map(([name, path]) => [resolve(path), name]));
    bundler.onResolve({ filter: /commands\/|program\.ts$|^@battleship\/gateway$/ }, async (found) => {
      const { kind, resolveDir, pluginData: isOurOwnQuestion } = found;
      if (kind === "entry-point" || isOurOwnQuestion) return null;
      const name = names.get((await bundler.resolve(found.path, { kind, resolveDir, pluginData: true })).path);
      return name ? { path: name, namespace: "part" } : null;
    });
    bundler.onLoad({ filter: /./, namespace: "part" }, ({ path: name }) => ({
      contents: `module.exports = require("./compiled-code.ts").loadBundle(require("node:path").join(__dirname, "${name}.cjs"));`,
      resolveDir: import.meta.dirname,
    }));
  },
};

const FOR_NODE: BuildOptions = { platform: "node", target: "node20.19" };
const AS_MODULE: BuildOptions = { format: "esm" };
const AS_NODE_MODULE: BuildOptions = {
  ...AS_MODULE,
  ...FOR_NODE,
  // Dependencies that are CommonJS expect to find `__filename` and `require`.
  define: { __filename: "import.meta.filename" },
  banner: {
    js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
  },
};

const BUNDLES: BuildOptions[] = [
  // The command is CommonJS, which Node starts faster than modules.
  {
    ...FOR_NODE,
    entryPoints: { battleship: "apps/cli/src/main.ts", ...PARTS },
    outExtension: { ".js": ".cjs" },
    plugins: [loadPartsLate],
    external: ["@photostructure/sqlite"],
    alias: {
      // Node would be given RxJS's CommonJS build, from which the unused operators cannot be dropped.
      rxjs: "./node_modules/rxjs/dist/esm/index.js",
      // npm installs this four times for Express and its parts, and each copy would index all media types at start-up.
      "mime-types": createRequire(import.meta.resolve("express")).resolve("mime-types"),
    },
    loader: { ".css": "text" },
    inject: [join(import.meta.dirname, "import-meta-url.ts")],
    banner: { js: '"use strict";' },
    // Names are kept, so that a stack trace can be read.
    minifyWhitespace: true,
    lineLimit: 200,
  },
  // These run in a process or a thread of their own.
  {
    ...AS_NODE_MODULE,
    entryPoints: ["apps/cli/src/strategies/module-host.ts", "apps/cli/src/arena/arena-thread.ts"],
    entryNames: "[name]",
  },
  { ...AS_MODULE, entryPoints: { "web/page": "apps/web/src/main.tsx" }, minify: true, target: "es2023" },
  // RxJS stays outside the client, so that a user's operators and our Observables come from the same copy of it.
  { ...AS_NODE_MODULE, entryPoints: { index: CLIENT }, external: ["rxjs"] },
  { ...AS_MODULE, entryPoints: { "index.browser": CLIENT }, external: ["rxjs"] },
];

rmSync(DIST, { recursive: true, force: true });
cpSync("apps/web/public", join(DIST, "web"), { recursive: true });
const built = await Promise.all(
  BUNDLES.map((options) => build({ ...options, outdir: DIST, bundle: true, metafile: true, logLevel: "warning" })),
);
chmodSync(BIN, 0o755);
for (const name of Object.keys(PARTS)) saveCompiledCode(resolve(DIST, `${name}.cjs`));
const inputs = built.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(DIST, "THIRD-PARTY-LICENSES.txt"), licencesOf(inputs));
// This comes last because ensure.mjs takes the declarations as the sign of a finished build.
writeDeclarations();
