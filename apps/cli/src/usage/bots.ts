import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { examples, gamesOption, playerCommand, strategyOption } from "./flags.ts";

export function addBotCommands(program: Command): void {
  playerCommand(program, "bot", "a computer player")
    .addOption(strategyOption())
    .addOption(gamesOption())
    .option("--parallel <n>", "how many of them at once", arg.count, 1)
    .option("--seed <n>", "makes fleets and shots repeatable", arg.integer)
    .option("--pace <ms>", "the pause before each shot", arg.millis, 0)
    .addHelpText(
      "after",
      examples("battleship bot --tcp localhost:3001", "battleship bot --strategy ./own.js --vs density --games 100"),
    )
    .action(async (options) => (await import("../commands/bot.ts")).runBot(options));
}
