import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { withoutPasswords } from "./passwords.ts";
import { addAdminCommands } from "./usage/admin.ts";
import { addBotCommands } from "./usage/bots.ts";
import { addCheckingCommands } from "./usage/checking.ts";
import { addDemo } from "./usage/demo.ts";
import { examples } from "./usage/flags.ts";
import { addTournamentCommands } from "./usage/instructors.ts";
import { addOperatorCommands } from "./usage/operators.ts";
import { addOwnProgramCommands } from "./usage/own-programs.ts";
import { addPlayerCommands } from "./usage/players.ts";
import { addTenByTenCommands } from "./usage/ten-by-ten.ts";

/** Every command and flag. A command's code is loaded only when it runs, so that each one starts quickly. */
export function makeProgram(): Command {
  const program = new Command("battleship")
    .description("A gateway on which CSE 132 TCP players face 10×10 HTTP players, and the tools around it.")
    .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
    .version(manifest.version)
    .addHelpText("after", examples("battleship demo", "battleship play", "battleship run", "battleship help gateway"));
  addPlayerCommands(program.commandsGroup("For players:"));
  addTenByTenCommands(program);
  addOwnProgramCommands(program.commandsGroup("For authors of programs:"));
  addBotCommands(program);
  addCheckingCommands(program);
  addTournamentCommands(program.commandsGroup("For instructors:"));
  addOperatorCommands(program.commandsGroup("For operators:"));
  addAdminCommands(program);
  addDemo(program);
  return program.commandsGroup("For everyone:").helpCommand(true);
}
