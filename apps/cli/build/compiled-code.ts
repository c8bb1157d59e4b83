// The command is built as several bundles, and a run loads only those that it needs. Compiling is about a quarter of
// a gateway's start-up, so the build saves V8's compiled code beside each bundle. Node's own compile cache would do
// this for us, but Node 20 does not have it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

const compiledCodePath = (bundlePath: string): string => `${bundlePath}.v8`;

/** Runs a CommonJS bundle and gives its exports. V8 ignores compiled code that another version of Node has saved. */
export function loadBundle(path: string): unknown {
  const compiled = compiledCodePath(path);
  return run(compile(path, existsSync(compiled) ? readFileSync(compiled) : undefined), path);
}

/** V8 compiles a function when it is first called, so the bundle is run before its code is saved. */
export function saveCompiledCode(path: string): void {
  const script = compile(path, undefined);
  run(script, path);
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
