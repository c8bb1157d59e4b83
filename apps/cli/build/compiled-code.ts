// The command is built as several bundles, and a run loads only those that it needs. Compiling is about a quarter of
// a gateway's start-up, so the build saves V8's compiled code beside each bundle. Node's own compile cache would do
// this for us, but Node 20 does not have it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** Compiled code fits only the Node that saved it. Another one finds no file, and compiles the bundle as usual. */
const compiledCodePath = (bundlePath: string): string => `${bundlePath}.${process.version}-${process.arch}.v8`;

/** Runs a CommonJS bundle and gives its exports. */
export function loadBundle(path: string): unknown {
  const compiled = compiledCodePath(path);
  return run(compile(path, existsSync(compiled) ? readFileSync(compiled) : undefined), path);
}

/** V8 compiles a function when it is first called, so the bundle is run before its code is saved. */
export function saveCompiledCode(path: string): void {
  const script = compile(path, undefined);
  try {
    run(script, path);
  } catch (error) {
    // SQLite has no binary for some systems. The commands that do not need it should be built there all the same.
    console.warn(`${path} cannot be loaded on this machine: ${error}`);
    return;
  }
  writeFileSync(compiledCodePath(path), script.createCachedData());
}

function compile(path: string, cachedData: Buffer | undefined): Script {
  const source = `(function (module, require, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
  return new Script(source, { filename: path, cachedData });
}

function run(script: Script, path: string): unknown {
  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(path), path, dirname(path));
  return module.exports;
}
