import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { addArenaCommand } from "./arena.ts";
import { examples, gamesOption, moveTimeoutOption, playerCommand, strategyOption } from "./flags.ts";

export function addBotCommands(program: Command): void {
  playerCommand(program, "bot", "a computer player")
    .addOption(strategyOption())
    .addOption(moveTimeoutOption())
    .addOption(gamesOption())
    .option("--parallel <n>", "how many of them at once", arg.count, 1)
    .option("--seed <n>", "repeats your own fleets and choices, but not your opponent's", arg.integer)
    .option("--pace <ms>", "the pause before each shot", arg.millis, 0)
    .addHelpText(
      "after",
      examples(
        "battleship bot --tcp localhost:3001",
        "battleship bot --strategy ./own.js --vs density --games 100",
        'battleship bot --strategy "exec:python3 bot.py" --vs hunt',
      ),
    )
    .action(async (options) => (await import("../commands/bot.ts")).runBot(options));
  addArenaCommand(program);
}
