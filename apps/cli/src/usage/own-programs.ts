import { type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import {
  examples,
  fireOption,
  gamesOption,
  hasAddress,
  moveTimeoutOption,
  playerCommand,
  strategyOption,
} from "./flags.ts";

export function addOwnProgramCommands(program: Command): void {
  addRun(program);
  addJoin(program);
}

function addRun(program: Command): void {
  const command = playerCommand(program, "run", "start the programs in a folder, and play with them")
    .argument("[folder]", "where your programs are; they run in a copy of it", ".")
    .addOption(gamesOption())
    .addOption(strategyOption())
    .addOption(moveTimeoutOption())
    .addOption(new Option("--manual", "ask for each cell").conflicts("strategy"))
    .option("--timeout <seconds>", "the longest wait for a program to start, answer or end", arg.seconds, 10)
    .option("--json", "end with one line of JSON: the games, and a verdict on each program")
    .optionsGroup("How to run the programs, also as fields of a battleship.json in the folder:");
  const fields = [
    ["build <command>", "runs once, before the programs are started"],
    ["server <command>", "a 10×10 server, with {port} and {board}"],
    ["client <command>", "a 10×10 client, with {host}, {port}, {x} and {y}"],
    ["client-input <text>", "typed to the client, with \\n between lines; {x1} and {y1} count from 1"],
    ["board <file>", "the name of the server's board file"],
    ["server-port <port>", "the port that your server always listens on, if it ignores {port}"],
    ["client-port <port>", "the port that your client always connects to, if it ignores {port}"],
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
    .option(
      "--listen <[host:]port>",
      "where your client fires; by default a free port on this machine",
      arg.listenAddress,
    )
    .addOption(gamesOption())
    .option("--board <file>", "the file with your fleet; without it, you get a random one")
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
