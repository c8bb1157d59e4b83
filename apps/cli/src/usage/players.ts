import { type Command, Option } from "commander";
import { examples, hasAddress, playerCommand, venueCommand } from "./flags.ts";

export function addPlayerCommands(program: Command): void {
  playerCommand(program, "play", "play in the terminal; with no address and no gateway running, against a bot")
    .addHelpText("after", examples("battleship play", "battleship play --tcp lab.example.org:3001 --name ada"))
    .action(async (options, command) => (await import("../commands/play.ts")).runPlay(options, hasAddress(command)));

  venueCommand(program, "watch", "watch matches in the terminal")
    .addOption(new Option("--match <id>", "one match, live or finished").conflicts(["tcp", "room"]))
    .addHelpText("after", examples("battleship watch --room lab3", "battleship watch --tcp localhost:3001"))
    .action(async (options) => (await import("../commands/watch.ts")).runWatch(options));
}
