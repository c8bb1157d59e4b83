import { type Command, Option } from "commander";
import * as arg from "../arguments.ts";
import { CLIENT_DEFAULTS } from "../client-defaults.ts";
import { examples, fireOption } from "./flags.ts";

/** The 10×10 protocol's own pair, and its board files. */
export function addTenByTenCommands(program: Command): void {
  const opponentBoard = (): Option =>
    new Option("--opponent-board <file>", "the file in which the client marks its results").default(
      CLIENT_DEFAULTS.opponentBoard,
    );
  program
    .command("server")
    .description("the 10×10 protocol's own server, with no gateway")
    .argument("<port>", "where to listen, on every interface", arg.portOrAny)
    .argument("<board>", "your fleet; shots are marked in this file")
    .option("--new", "clear both board files for a new game")
    .addOption(opponentBoard())
    .addHelpText("after", examples("battleship board > own_board.txt", "battleship server 5000 own_board.txt"))
    .action(async (port, board, options) => (await import("../commands/server.ts")).runServer(port, board, options));

  program
    .command("client")
    .description("fire one shot at a 10×10 server or a seat port")
    .argument("<host>", undefined, arg.host)
    .argument("<port>", undefined, arg.port)
    .argument("<x>", "the column, from 0", arg.integer)
    .argument("<y>", "the row, from 0", arg.integer)
    .addOption(fireOption().default(CLIENT_DEFAULTS.fire))
    .addOption(opponentBoard())
    .option(
      "--timeout <seconds>",
      "how long to wait for the reply; a gateway holds a shot until your turn",
      arg.seconds,
      CLIENT_DEFAULTS.timeout,
    )
    .addHelpText(
      "after",
      `${examples("battleship client localhost 5000 5 7")}\n\nExits 0 if the shot landed, 1 if it was refused, and 2 if there was no readable reply.`,
    )
    .action(async (host, port, col, row, options) =>
      (await import("../commands/client.ts")).runClient({ host, port }, { row, col }, options),
    );

  program
    .command("board")
    .description("print a random board, or check a board file and print it plain")
    .argument("[file]")
    .addHelpText("after", examples("battleship board > own_board.txt", "battleship board own_board.txt"))
    .action(async (file) => (await import("../commands/board.ts")).runBoard(file));
}
