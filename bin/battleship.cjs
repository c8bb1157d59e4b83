#!/usr/bin/env node
// What npm links as the `battleship` command. npm 12 does not run a package's scripts when it links a clone, so
// nothing may be built yet. In that case the first run builds the command.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const root = join(__dirname, "..");
const built = join(root, "dist", "battleship.cjs");

if (!existsSync(built)) {
  console.error(`battleship: this is the first run, so the command is being built in ${root}`);
  const { spawnSync } = require("node:child_process");
  const { status } = spawnSync(process.execPath, ["apps/cli/build/ensure.mjs"], { cwd: root, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(2);
}
require(built);
