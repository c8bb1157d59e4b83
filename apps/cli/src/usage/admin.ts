import { type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import { adminCommand, examples } from "./flags.ts";

const load = (): Promise<typeof import("../commands/admin.ts")> => import("../commands/admin.ts");
const MATCH = ["<match>", "its id, or the address of its page", arg.matchId] as const;

export function addAdminCommands(program: Command): void {
  const parent = program
    .command("admin")
    .description("look into a running gateway, and act on it")
    .addHelpText(
      "after",
      examples(
        "battleship admin status",
        "battleship admin room set lab3 --rows 15 --cols 15 --tcp-port 3003",
        "battleship admin drain",
      ),
    );
  adminCommand(parent, "status", "show rooms, tournaments and live matches")
    .option("--json", "print JSON")
    .action(async (options) => (await load()).status(options));
  adminCommand(parent, "seats", "show who is waiting or playing, and from which address")
    .option("--json", "print JSON")
    .action(async (options) => (await load()).seats(options));
  adminCommand(parent, "end", "end a live match; with no --winner it is aborted")
    .argument(...MATCH)
    .option("--winner <n>", "1 or 2", arg.player)
    .action(async (match, options) => (await load()).end(match, options));
  adminCommand(parent, "kick", "take a seat away; it loses a live match")
    .argument("<handle>", "as admin seats shows it")
    .option("--reason <text>", "what the player is told")
    .action(async (handle, options) => (await load()).kick(handle, options));
  adminCommand(parent, "redact", "remove a chat line's text or a name from a match, for good")
    .argument(...MATCH)
    .addOption(
      new Option("--seq <n>", "the line's number among the match's events").argParser(arg.count).conflicts("player"),
    )
    .option("--player <n>", "1 or 2", arg.player)
    .action(async (match, options) => (await load()).redact(match, options));

  const room = parent.command("room").description("set or remove a room, with no restart");
  adminCommand(room, "set", "make a room, or replace all its settings")
    .argument("<name>", undefined, arg.filled)
    .option("--rows <n>", "of the board (default: 10)", arg.count)
    .option("--cols <n>", "of the board (default: 10)", arg.count)
    .option("--ships <lengths>", "with commas between them (default: 5,4,3,3,2)", arg.counts)
    .option("--tcp-port <port>", "a port of its own; 0 picks a free one", arg.portOrAny)
    .option("--vs <strategy>", "a bot that everyone here plays")
    .option("--turn-timeout <seconds>", "time for one shot; else the gateway's", arg.seconds)
    .option("--json", "print JSON")
    .action(async (name, options) => (await load()).setRoom(name, options));
  adminCommand(room, "remove", "close its port, and make it a plain classic room")
    .argument("<name>", undefined, arg.filled)
    .action(async (name, options) => (await load()).removeRoom(name, options));

  adminCommand(parent, "token", "replace the admin token, and print the new one").action(async (options) =>
    (await load()).token(options),
  );
  adminCommand(parent, "drain", "start no more matches, and stop the gateway once that cuts none short").action(
    async (options) => (await load()).drain(options),
  );
}
