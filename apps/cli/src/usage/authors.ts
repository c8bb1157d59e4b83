import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { Argument, type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import { examples, fireOption, gamesOption, hasAddress, playerCommand, strategyOption } from "./flags.ts";

export function addAuthorCommands(program: Command): void {
  for (const add of [addRun, addJoin, addCheck, addBot]) add(program);
}

function addRun(program: Command): void {
  const command = playerCommand(program, "run", "start the programs in a folder, and play with them")
    .argument("[folder]", "it is copied, and never written to", ".")
    .addOption(gamesOption())
    .addOption(strategyOption())
    .addOption(new Option("--manual", "ask for each cell").conflicts("strategy"))
    .option("--timeout <seconds>", "the longest wait for a program to start, answer or end", arg.seconds, 10)
    .option("--json", "end with one line of JSON: the games, and a verdict on each program")
    .optionsGroup("How to run the programs, also as fields of a battleship.json in the folder:");
  const fields = [
    ["build <command>", "runs once, before all else"],
    ["server <command>", "a 10×10 server, with {port} and {board}"],
    ["client <command>", "a 10×10 client, with {host}, {port}, {x} and {y}"],
    ["client-input <text>", "typed to the client, with \\n between lines; {x1} and {y1} count from 1"],
    ["board <file>", "the name of the server's board file"],
    ["server-port <port>", "if the server chooses its own"],
    ["client-port <port>", "if the client chooses its own"],
    ["tcp-server <command>", "a CSE 132 server to play on, with {port}"],
    ["tcp-client <command>", "a CSE 132 client, with {name}, {host} and {port}"],
  ] as const;
  for (const [flag, help] of fields) {
    command.option(`--${flag}`, help);
    // The field's own spelling works as a flag too.
    const field = flag.replace(/-(\w)/, (_, letter: string) => letter.toUpperCase());
    if (field !== flag) command.addOption(new Option(`--${field}`).hideHelp());
  }
  command
    .optionsGroup("Options:")
    .addHelpText(
      "after",
      `${examples(
        "battleship run",
        "battleship run lab1 --gateway lab.example.org:8080 --name ada --manual",
        'battleship run --build "javac *.java" --tcp-client "java Player {name} {host} {port}" --games 10',
      )}\n\nWith no address and no gateway running, it plays a bot. It is not a sandbox: the programs run as you.`,
    )
    .action(async (folder, options) =>
      (await import("../commands/run.ts")).runFolder(folder, options, hasAddress(command)),
    );
}

function addJoin(program: Command): void {
  playerCommand(program, "join", "open a port on this machine at which your own 10×10 client plays")
    .option("--listen <[host:]port>", "where your client fires; else a free port on loopback", arg.listenAddress)
    .addOption(gamesOption())
    .option("--board <file>", "your fleet, which the referee keeps; else it is random")
    .option(
      "--server <port>",
      "your own server: with --board it gets a copy of each shot, and alone it keeps the fleet",
      arg.endpoint,
    )
    .addOption(fireOption())
    .option("--swap", "for a server that reads x as the row: exchange x and y in its copies")
    .option("--reply-miss <text>", "how your client wants a miss, with {x} and {y}")
    .option("--reply-hit <text>", "how it wants a hit")
    .option("--reply-sink <text>", "how it wants a sink, with {ship}")
    .option("--reply-header <name>", "a header in which it wants the result")
    .addOption(
      new Option("--admin-token <text>", "the gateway's, for --server HOST:PORT with no --board").env(
        "BATTLESHIP_ADMIN_TOKEN",
      ),
    )
    .addOption(
      new Option("--json", "ask the gateway for a seat port, print the seat and exit").conflicts([
        "tcp",
        "listen",
        "games",
        "swap",
      ]),
    )
    .addHelpText(
      "after",
      examples(
        "battleship join --vs hunt --games 3",
        "battleship join --gateway lab.example.org:8080 --board own_board.txt --server 5000 --name ada",
        "battleship join --tcp lab.example.org:3001 --listen 6000",
      ),
    )
    .action(async (options) => (await import("../commands/join.ts")).runJoin(options));
}

function addCheck(program: Command): void {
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

function addBot(program: Command): void {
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
