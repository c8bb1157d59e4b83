import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { Argument, type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import { examples } from "./flags.ts";

export function addCheckingCommands(program: Command): void {
  addCheck(program);
  addGrade(program);
}

function addCheck(program: Command): void {
  program
    .command("check")
    .description("show where a program breaks its protocol")
    .addArgument(new Argument("<kind>").choices(["http-server", "tcp-server", "http-client", "tcp-client"]))
    .argument(
      "[address]",
      "HOST:PORT of your running server, or the PORT for your client to connect to (default: start this folder's program)",
      arg.endpoint,
    )
    .option("--board <file>", "for http-server: the fleet that it was started with")
    .option("--run <command>", "start a fresh copy of the program, in a scratch folder, whenever a case needs one")
    .option("--password <text>", "the password in the CSE 132 hello", DEFAULT_PASSWORD)
    .option("--timeout <seconds>", "the longest wait for one answer", arg.seconds, 5)
    .option("--wait <seconds>", "the longest wait for the program to start, or to connect", arg.seconds, 30)
    .option("--only <cases>", "report just these cases, with commas between", arg.list)
    .option("--list", "print the cases and exit")
    .option("--json", "print the report as JSON")
    .option("--junit <file>", "also write the report as JUnit XML")
    .addHelpText(
      "after",
      `${examples(
        "battleship check http-server",
        "battleship check http-server localhost:5000 --board own_board.txt",
        'battleship check http-client --run "python3 fire.py {host} {port} {x} {y}"',
        'battleship check tcp-server --run "java Server"',
        "battleship check tcp-client 3001",
      )}\n\nExits 0 if the program conforms, 1 if it does not, and 2 if it could not be checked.`,
    )
    // Exit status 1 is a verdict here, so a wrong command line must not give it.
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
    .action(async (kind, address, options) => (await import("../commands/check.ts")).runCheck(kind, address, options));
}

function addGrade(program: Command): void {
  program
    .command("grade")
    .helpGroup("For instructors:")
    .description("check and score a class's submissions")
    .argument("<folder>", "each of its subfolders is a submission; it is never written to")
    .addOption(
      new Option("--kind <assignment>", "the assignment that they are for")
        .choices(["10x10", "cse132"])
        .makeOptionMandatory(),
    )
    .option("--csv [file]", "write the sheet to this file (default: print it)")
    .option(
      "--reports <folder>",
      "where each student's report goes (default: grade-reports, beside the sheet)",
      arg.filled,
    )
    .option("--gradescope [file]", "treat the folder as one submission, and write Gradescope's results.json")
    .option("--json", "print a line of JSON for each submission")
    .option("--rubric <file>", 'the points of each case, as in { "hit": 2, "miss": 0.5 } (default: one each)')
    .option("--jobs <n>", "how many submissions to check at once (default: two for each core)", arg.count)
    .option("--timeout <seconds>", "the longest wait for one answer", arg.seconds, 5)
    .option("--wait <seconds>", "the longest wait for a program to start", arg.seconds, 10)
    .option("--password <text>", "the password in the CSE 132 hello", DEFAULT_PASSWORD)
    .optionsGroup("Commands for every submission, in place of those that are found:")
    .option("--build <command>", "runs once in each submission, before its programs")
    .option("--server <command>", "a 10×10 server, with {port} and {board}")
    .option("--client <command>", "a 10×10 client, with {host}, {port}, {x} and {y}")
    .option("--tcp-server <command>", "a CSE 132 server, with {port}")
    .optionsGroup("Options:")
    .addHelpText(
      "after",
      `${examples(
        "battleship grade submissions --kind 10x10 --csv grades.csv",
        "battleship grade submissions --kind cse132 --rubric rubric.json --csv grades.csv",
        "battleship grade /autograder/submission --kind 10x10 --gradescope /autograder/results/results.json",
      )}\n\nExits 0 once the sheet is written. It is not a sandbox: the students' programs run as you.`,
    )
    .action(async (folder, options) => (await import("../commands/grade.ts")).runGrade(folder, options));
}
