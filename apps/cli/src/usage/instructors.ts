import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { adminCommand, examples } from "./flags.ts";

const load = (): Promise<typeof import("../commands/tournament.ts")> => import("../commands/tournament.ts");
const DETAILS = ["--details", "print the roster's other columns beside the codes, for a mail merge"] as const;

export function addTournamentCommands(program: Command): void {
  const parent = program
    .command("tournament")
    .description("run a tournament in which everyone plays everyone")
    .addHelpText(
      "after",
      examples(
        "battleship tournament create lab5 --roster roster.csv --turn-timeout 60 > codes.csv",
        "battleship tournament start lab5",
        "battleship tournament export lab5 > grades.csv",
      ),
    );
  const about = (name: string, description: string): Command =>
    adminCommand(parent, name, description).argument("<tournament>", "its name");
  const withRoster = (command: Command): Command =>
    command
      .option("--roster <file>", "a CSV from a course system or a spreadsheet, or one name a line")
      .option("--name-column <heading>", "the roster's column of names; give it twice for first and last", arg.repeated)
      .option("--bots <strategies>", "house bots that take part, such as hunt,density", arg.list)
      .option(...DETAILS);

  withRoster(about("create", "make one, and print its entry codes as CSV"))
    .option("--games <n>", "how many matches each pair plays", arg.count, 2)
    .option("--turn-timeout <seconds>", "time for one shot; else the gateway's", arg.seconds)
    .action(async (name, options) => (await load()).create(name, options));
  about("start", "let its matches begin").action(async (name, options) =>
    (await load()).change(name, options, (admin) => admin.start()),
  );
  adminCommand(parent, "list", "show all tournaments")
    .option("--json", "print JSON")
    .action(async (options) => (await load()).list(options));
  about("status", "show its standings, and who is missing")
    .option("--json", "print JSON")
    .action(async (name, options) => (await load()).status(name, options));
  withRoster(about("add", "add late entrants, and print their codes"))
    // Only one name is taken. Otherwise `add lab5 Ada Lovelace`, without quotes, would make two entrants for good.
    .argument("[entrant]", "its name, in quotes")
    .action(async (name, entrant, options) => (await load()).add(name, entrant, options));
  about("withdraw", "keep what an entrant has played, and cancel the rest")
    .argument("<entrant>", "its name, in quotes")
    .action(async (name, entrant, options) => (await load()).change(name, options, (admin) => admin.withdraw(entrant)));
  about("recode", "replace a code that was lost or has leaked")
    .argument("[entrant]", "its name, in quotes")
    .option("--all", "replace everyone's")
    .option(...DETAILS)
    .action(async (name, entrant, options) => (await load()).recode(name, entrant, options));
  about("replay", "let a match count for nobody, and be played again")
    .argument("<match>", "its id, or the address of its page", arg.matchId)
    .action(async (name, match, options) => (await load()).change(name, options, (admin) => admin.replay(match)));
  about("finish", "start no more matches; those in play still count").action(async (name, options) =>
    (await load()).change(name, options, (admin) => admin.finish()),
  );
  about("export", "print the standings as CSV, with the roster's columns")
    .option("--matches", "print a row for each match instead")
    .action(async (name, options) => (await load()).exportSheet(name, options));
}
