#!/usr/bin/env node
import { messageOf } from "@battleship/core";
import { EXIT, exitCodeOf } from "./exit.ts";
import { makeProgram } from "./program.ts";
import { warn } from "./terminal/text.ts";

// A reader that has had enough, such as `head`, is no failure.
process.stdout.on("error", () => process.exit(EXIT.done));

try {
  await makeProgram().parseAsync();
} catch (error) {
  warn(messageOf(error));
  process.exitCode = exitCodeOf(error);
}
// Idle connections and a terminal's input would keep a finished command alive.
process.stdout.write("", () => process.exit());
