import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { examples } from "./flags.ts";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("watch a TCP bot play an HTTP bot, on free ports and temporary data")
    .option("--pace <ms>", "the pause before each shot", arg.millis, 350)
    .option("--seed <n>", "makes the match repeatable", arg.integer)
    .addHelpText("after", examples("battleship demo --pace 100"))
    .action(async (options) => (await import("../commands/demo.ts")).runDemo(options));
}
