// Makes a fresh clone ready: installs the dependencies if they are missing, and builds if dist/ is out of date.
// It is plain JavaScript because it runs before anything is installed.
import { execSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// Standard output stays clean for `npm pack --json` and for the gateway's log.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

function newestSource(folder) {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== "node_modules");
  const times = entries.map((entry) => (entry.isDirectory() ? newestSource : changedAt)(join(folder, entry.name)));
  return Math.max(0, ...times);
}

/** `npm install -g git+…` links its temporary clone into the prefix, and would then unpack through that link. */
function unlinkTemporaryClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  if (isGlobal !== "true" || !/[\\/]git-clone[^\\/]*$/.test(process.cwd())) return;
  const link = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(link) !== process.cwd()) return;
  unlinkSync(link);
  mkdirSync(link);
}

unlinkTemporaryClone();
if (!existsSync("node_modules/esbuild") || !existsSync("node_modules/@battleship/core")) {
  run("npm ci --global=false --location=project --include=dev --ignore-scripts --dry-run=false");
}
const newest = Math.max(changedAt("package-lock.json"), newestSource("packages"), newestSource("apps"));
if (newest > changedAt("dist/types")) run("node --import tsx apps/cli/build/build.ts");
