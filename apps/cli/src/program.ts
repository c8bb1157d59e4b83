import { SHAPE_NAMES } from "@battleship/http/shapes";
import { DEFAULT_LIMITS } from "@battleship/hub/limits";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { Argument, Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import * as arg from "./arguments.ts";
import { CLIENT_DEFAULTS } from "./client-defaults.ts";

// Every command and flag. A command's code is loaded only when it runs, which keeps `client` quick.

const LOCAL_GATEWAY = "http://127.0.0.1:8080";

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

function setting<Value>(
  flags: string,
  help: string,
  parse: (text: string, earlier: Value) => Value,
  preset?: Value,
): Option {
  const option = new Option(flags, help).argParser(parse).default(preset);
  return option.env(`BATTLESHIP_${option.name().replaceAll("-", "_").toUpperCase()}`);
}

function gatewayOption(): Option {
  return setting("--gateway <url>", "a gateway, over HTTP", arg.httpUrl).default(new URL(LOCAL_GATEWAY), LOCAL_GATEWAY);
}

function addGateway(program: Command): void {
  const { turnMs, placementMs, resumeMs } = DEFAULT_LIMITS;
  const levels = ["fatal", "error", "warn", "info", "debug", "trace", "silent"];
  program
    .command("gateway")
    .description("run the gateway, on which TCP and HTTP players meet")
    .addOption(setting("--host <address>", "where to listen; 0.0.0.0 lets other machines in", arg.filled, "127.0.0.1"))
    .addOption(setting("--tcp-port <port>", "for CSE 132 clients; 0 picks a free port", arg.portOrAny, 3001))
    .addOption(setting("--http-port <port>", "for 10×10 clients, the page, the API and the feed", arg.portOrAny, 8080))
    .addOption(setting("--data <folder>", "where matches are kept", arg.filled, "./battleship-data"))
    .addOption(setting("--password <text>", "of the CSE 132 hello", String, DEFAULT_PASSWORD))
    .addOption(setting("--admin-token <text>", "for the referee's view; else made once and kept in --data", arg.filled))
    .addOption(setting("--rooms <file>", "a JSON list of rooms with their own rules, port or bot", arg.filled))
    .addOption(setting("--seat-ports <a-b>", "the ports that seats may have; else any free one", arg.portRange))
    .addOption(setting("--turn-timeout <seconds>", "time for one shot", arg.seconds, turnMs / 1000))
    .addOption(setting("--placement-timeout <seconds>", "time to place a fleet", arg.seconds, placementMs / 1000))
    .addOption(
      setting(
        "--resume-timeout <seconds>",
        "time for a TCP player with a key to come back",
        arg.seconds,
        resumeMs / 1000,
      ),
    )
    .addOption(setting("--retain <days>", "delete finished matches at this age; else never", arg.days))
    .addOption(setting("--public-url <url>", "where users reach the gateway through a proxy", arg.httpUrl))
    .addOption(setting("--trust-proxy [addresses]", "believe X-Forwarded-For from these", arg.list).preset("loopback"))
    .addOption(setting("--allow-origin <origins>", "other sites whose pages may watch", arg.origins))
    .addOption(setting("--log-level <level>", "debug shows every shot", String, "info").choices(levels))
    .addHelpText("after", examples("battleship gateway", "battleship gateway --host 0.0.0.0 --seat-ports 6001-6200"))
    .action(async (options) => (await import("./commands/gateway.ts")).runGateway(options));

  program
    .command("demo")
    .description("watch a TCP bot play an HTTP bot, on free ports and temporary data")
    .option("--pace <ms>", "the pause before each shot", arg.millis, 350)
    .option("--seed <n>", "makes the match repeatable", arg.integer)
    .addHelpText("after", examples("battleship demo --pace 100"))
    .action(async (options) => (await import("./commands/demo.ts")).runDemo(options));
}

function addTenByTen(program: Command): void {
  const fire = (): Option =>
    new Option("--fire <shape>", "the request shape that the server wants").choices(SHAPE_NAMES);
  const opponentBoard = (): Option =>
    new Option("--opponent-board <file>", "the results so far").default(CLIENT_DEFAULTS.opponentBoard);
  program
    .command("join")
    .description("take a seat for your own 10×10 programs, and follow the match")
    .addOption(gatewayOption())
    .option("--name <name>", "what others see")
    .option("--room <name>", "meet someone in a room of that name")
    .option("--vs <strategy>", "play a bot at once: random, hunt or density")
    .addOption(new Option("--board <file>", "let the gateway keep this fleet; else it is random").conflicts("server"))
    .option("--server <port>", "your own server keeps the fleet; HOST:PORT needs --admin-token", arg.endpoint)
    .addOption(fire())
    .option("--reply-miss <text>", "how your client wants a miss, with {x} and {y}")
    .option("--reply-hit <text>", "how it wants a hit")
    .option("--reply-sink <text>", "how it wants a sink, with {ship}")
    .option("--reply-header <name>", "a header in which it wants the result")
    .addOption(new Option("--admin-token <text>", "the gateway's").env("BATTLESHIP_ADMIN_TOKEN"))
    .option("--json", "print the seat and exit")
    .addHelpText(
      "after",
      examples(
        "battleship join --board own_board.txt --vs hunt",
        "battleship join --gateway lab.example.org:8080 --server 5000 --name ada",
      ),
    )
    .action(async (options) => (await import("./commands/join.ts")).runJoin(options));

  program
    .command("server")
    .description("the 10×10 protocol's own server, with no gateway")
    .argument("<port>", "where to listen, on every interface", arg.portOrAny)
    .argument("<board>", "your fleet; shots are marked in this file")
    .option("--new", "clear both board files for a new game")
    .addOption(opponentBoard())
    .addHelpText("after", examples("battleship board > own_board.txt", "battleship server 5000 own_board.txt"))
    .action(async (port, board, options) => (await import("./commands/server.ts")).runServer(port, board, options));

  program
    .command("client")
    .description("fire one shot at a 10×10 server or a seat port")
    .argument("<host>")
    .argument("<port>", undefined, arg.port)
    .argument("<x>", "the column, from 0", arg.integer)
    .argument("<y>", "the row, from 0", arg.integer)
    .addOption(fire().default(CLIENT_DEFAULTS.fire))
    .addOption(opponentBoard())
    .option("--timeout <seconds>", "a gateway holds a shot until your turn", arg.seconds, CLIENT_DEFAULTS.timeout)
    .addHelpText(
      "after",
      `${examples("battleship client localhost 5000 5 7")}\n\nExits 0 if the shot landed, 1 if it was refused, and 2 if there was no readable reply.`,
    )
    .action(async (host, port, col, row, options) =>
      (await import("./commands/client.ts")).runClient({ host, port }, { row, col }, options),
    );

  program
    .command("board")
    .description("print a random board, or check a board file and print it plain")
    .argument("[file]")
    .addHelpText("after", examples("battleship board > own_board.txt", "battleship board own_board.txt"))
    .action(async (file) => (await import("./commands/board.ts")).runBoard(file));
}

function addPlayers(program: Command): void {
  const client = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .addOption(new Option("--tcp <host:port>", "any CSE 132 server, in place of a gateway").argParser(arg.endpoint))
      .addOption(gatewayOption())
      .option("--password <text>", "of the CSE 132 server", DEFAULT_PASSWORD)
      .option("--name <name>", "what others see")
      .option("--room <name>", "a room of the gateway");
  const vs = ["--vs <strategy>", "play the gateway's bot: random, hunt or density"] as const;

  client("bot", "a computer player")
    .option(...vs)
    .option("--strategy <name>", "random, hunt, density, or your own ./file.js", "density")
    .option("--games <n>", "how many matches to play", arg.count, 1)
    .option("--parallel <n>", "how many of them at once", arg.count, 1)
    .option("--seed <n>", "makes fleets and shots repeatable", arg.integer)
    .option("--pace <ms>", "the pause before each shot", arg.millis, 0)
    .addHelpText(
      "after",
      examples("battleship bot --tcp localhost:3001", "battleship bot --strategy ./own.js --vs density --games 100"),
    )
    .action(async (options) => (await import("./commands/bot.ts")).runBot(options));

  client("play", "play in the terminal; with no address and no gateway running, against a bot")
    .option(...vs)
    .addHelpText("after", examples("battleship play", "battleship play --tcp lab.example.org:3001 --name ada"))
    .action(async (options, command: Command) => {
      const hasAddress = options.tcp !== undefined || command.getOptionValueSource("gateway") === "cli";
      return (await import("./commands/play.ts")).runPlay(options, hasAddress);
    });

  client("watch", "watch matches in the terminal")
    .addOption(new Option("--match <id>", "one match, live or finished").conflicts(["tcp", "room"]))
    .addHelpText("after", examples("battleship watch --room lab3", "battleship watch --tcp localhost:3001"))
    .action(async (options) => (await import("./commands/watch.ts")).runWatch(options));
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
    .action(async (kind, address, options) => (await import("./commands/check.ts")).runCheck(kind, address, options));
}

export function makeProgram(): Command {
  const program = new Command("battleship")
    .description("A gateway on which CSE 132 TCP players face 10×10 HTTP players, and the tools around it.")
    .version(manifest.version)
    .addHelpText("after", examples("battleship demo", "battleship play", "battleship help gateway"));
  for (const add of [addGateway, addPlayers, addTenByTen, addCheck]) add(program);
  return program;
}
