#!/usr/bin/env node
import { messageOf } from "@battleship/core";
import { CLIENT_DEFAULTS } from "./client-defaults.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { withoutPasswords } from "./passwords.ts";
import { warn } from "./terminal/text.ts";

/**
 * `client HOST PORT X Y` with no flags, one argument a line. It runs once for every shot, so this pattern spares it
 * the loading of the command-line parser. Anything that does not match goes to the parser.
 */
const PLAIN_SHOT = /^client\n(\w[\w.-]*)\n([1-9]\d{3}|[1-5]\d{4}|6[0-4]\d{3})\n(\d)\n(\d)$/;

async function run(args: readonly string[]): Promise<unknown> {
  const [, host, port, x, y] = PLAIN_SHOT.exec(args.join("\n")) ?? [];
  if (!host) return (await import("./program.ts")).makeProgram().parseAsync();
  const { runClient } = await import("./commands/client.ts");
  return runClient({ host, port: Number(port) }, { row: Number(y), col: Number(x) }, CLIENT_DEFAULTS);
}

/** A write fails with one of these when its reader has stopped reading, as `head` does, or its terminal has closed. */
const READER_LEFT = ["EPIPE", "EIO"];

process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (READER_LEFT.includes(error.code ?? "") || process.exitCode) return;
  warn(`cannot write the output: ${error.message}`);
  process.exitCode = EXIT.failed;
});

run(process.argv.slice(2))
  .catch((error) => {
    warn(withoutPasswords(messageOf(error)));
    process.exitCode = exitCodeOf(error);
  })
  // Idle connections and a terminal's input would keep a finished command alive.
  .finally(() => process.stdout.write("", () => setImmediate(() => process.exit())));
