import { DEFAULT_DATA_FOLDER } from "@battleship/gateway/data-folder";
import { SHAPE_NAMES } from "@battleship/http/shapes";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import { type Command, Option } from "commander";
import * as arg from "../arguments.ts";

const LOCAL_GATEWAY = "http://127.0.0.1:8080";

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** An option that can also be given in the environment. */
export function setting<Value>(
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

/** A command that plays or watches, on a gateway or on any CSE 132 server. */
export function venueCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(new Option("--tcp <host:port>", "any CSE 132 server, in place of a gateway").argParser(arg.endpoint))
    .addOption(gatewayOption())
    .option("--password <text>", "the CSE 132 server's password", DEFAULT_PASSWORD)
    .option("--name <name>", "the name that others see")
    .option("--room <name>", "a room of the gateway");
}

/** As `venueCommand`, for one that takes a seat. */
export function playerCommand(program: Command, name: string, description: string): Command {
  const entry = setting(
    "--entry <code>",
    "your entry code for a tournament: plays all the matches that you have left",
    arg.filled,
  );
  return venueCommand(program, name, description)
    .option("--vs <strategy>", "play the gateway's bot: random, hunt or density")
    .addOption(entry.conflicts(["room", "vs", "parallel"]).implies({ games: Number.POSITIVE_INFINITY }));
}

/** A command that needs the admin token. */
export function adminCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .addOption(gatewayOption())
    .addOption(setting("--admin-token <text>", "the gateway's; else it is read from its data folder", arg.filled))
    .addOption(setting("--data <folder>", `that folder, if it is not ${DEFAULT_DATA_FOLDER}`, arg.filled))
    .hook("preAction", aimAtFoldersGateway);
}

/** Unless a gateway is named, the command is for the one whose data folder is at hand. */
async function aimAtFoldersGateway(command: Command): Promise<void> {
  if (command.getOptionValueSource("gateway") !== "default") return;
  const { readUrlFile } = await import("../gateway/url-file.ts");
  const data: string = command.getOptionValue("data") ?? DEFAULT_DATA_FOLDER;
  const url = readUrlFile(data);
  if (url) command.setOptionValue("gateway", url).setOptionValue("data", data);
}

export function gamesOption(): Option {
  return new Option("--games <n>", "how many matches to play").argParser(arg.count).default(1);
}

export function strategyOption(): Option {
  return new Option("--strategy <name>", 'random, hunt, density, your own ./file.js, or "exec:COMMAND"').default(
    "density",
  );
}

export function moveTimeoutOption(): Option {
  return new Option("--move-timeout <seconds>", "the time that your own strategy has for each shot")
    .argParser(arg.seconds)
    .default(10);
}

/** Whether the command line itself says where to play, or has a code that only a running gateway can know. */
export function hasAddress(command: Command): boolean {
  const { tcp, entry } = command.opts();
  return tcp !== undefined || entry !== undefined || command.getOptionValueSource("gateway") === "cli";
}

export function fireOption(): Option {
  return new Option("--fire <shape>", "the request shape that the server wants").choices(SHAPE_NAMES);
}
