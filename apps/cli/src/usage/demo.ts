import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { examples } from "./flags.ts";

export function addDemo(program: Command): void {
  program
    .command("demo")
    .description("watch a TCP bot play an HTTP bot, on free ports and temporary data")
    .option("--tournament", "a round robin of twelve bots, in place of one match")
    .option("--pace <ms>", "the pause before each shot (default: 350, or 70 in a tournament)", arg.millis)
    .option("--seed <n>", "makes the match repeatable", arg.integer)
    .addHelpText("after", examples("battleship demo --pace 100", "battleship demo --tournament"))
    .action(async (options) => (await import("../commands/demo.ts")).runDemo(options));
}
