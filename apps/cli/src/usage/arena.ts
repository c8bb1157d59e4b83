import { FLEET_STYLES } from "@battleship/arena";
import { type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import { examples, moveTimeoutOption } from "./flags.ts";

export function addArenaCommand(program: Command): void {
  program
    .command("arena")
    .description("compare strategies on the same fleets, with no gateway")
    .argument("<strategies...>", 'each is random, hunt, density, your own ./file.js, or "exec:COMMAND"')
    .option("--games <n>", "how many fleets each one fires at", arg.count, 1000)
    .option("--seed <n>", "repeats a run exactly", arg.integer)
    .option("--jobs <n>", "how many games to play at once (default: one for each core)", arg.count)
    .addOption(new Option("--fleets <style>", "how the ships are placed").choices(FLEET_STYLES).default("uniform"))
    .option("--rows <n>", "the board's height (default: 10)", arg.count)
    .option("--cols <n>", "the board's width (default: 10)", arg.count)
    .option("--ships <lengths>", "the ships' lengths, with commas between them (default: 5,4,3,3,2)", arg.counts)
    .option("--unnamed", "do not say which ship has sunk, as over TCP")
    .addOption(moveTimeoutOption())
    .option("--timing", "also time each move")
    .option("--json", "print the report as one line of JSON")
    .addHelpText(
      "after",
      examples(
        "battleship arena ./own.js hunt density",
        'battleship arena "exec:python3 bot.py {seed}" density --fleets edges --games 5000 --seed 1',
      ),
    )
    .action(async (names, options) => (await import("../commands/arena.ts")).runArena(names, options));
}
