import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { Argument, type Command } from "commander";
import * as arg from "../arguments.ts";
import { examples } from "./flags.ts";

export function addCheckingCommands(program: Command): void {
  program
    .command("check")
    .description("show where a program breaks its protocol")
    .addArgument(new Argument("<kind>").choices(["http-server", "tcp-server", "http-client", "tcp-client"]))
    .argument("[address]", "HOST:PORT of a server, or the PORT on which to await a client", arg.endpoint)
    .option("--board <file>", "for http-server: the fleet that it was started with")
    .option("--run <command>", "start a fresh copy of the program, in a scratch folder, whenever a case needs one")
    .option("--password <text>", "of the CSE 132 hello", DEFAULT_PASSWORD)
    .option("--timeout <seconds>", "the longest wait for one answer", arg.seconds, 5)
    .option("--wait <seconds>", "the longest wait for the program to start, or to connect", arg.seconds, 30)
    .option("--only <cases>", "report just these cases, with commas between", arg.list)
    .option("--list", "print the cases and exit")
    .option("--json", "print the report as JSON")
    .option("--junit <file>", "also write the report as JUnit XML")
    .addHelpText(
      "after",
      `${examples(
        "battleship check http-server localhost:5000 --board own_board.txt",
        'battleship check http-server 5000 --board own_board.txt --run "python3 server.py {port} {board}"',
        'battleship check http-client 5000 --run "python3 client.py {host} {port} {x} {y}"',
        'battleship check tcp-server 3001 --run "java Server"',
        "battleship check tcp-client 3001",
      )}\n\nExits 0 if the program conforms, 1 if it does not, and 2 if it could not be checked.`,
    )
    // Exit status 1 is a verdict here, so a wrong command line must not give it.
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
    .action(async (kind, address, options) => (await import("../commands/check.ts")).runCheck(kind, address, options));
}
