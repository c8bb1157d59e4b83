import { DEFAULT_DATA_FOLDER } from "@battleship/gateway/data-folder";
import { DEFAULT_LIMITS } from "@battleship/hub/limits";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import type { Command } from "commander";
import * as arg from "../arguments.ts";
import { examples, setting } from "./flags.ts";

export function addOperatorCommands(program: Command): void {
  const { turnMs, placementMs, resumeMs } = DEFAULT_LIMITS;
  const levels = ["fatal", "error", "warn", "info", "debug", "trace", "silent"];
  program
    .command("gateway")
    .description("run the gateway, on which TCP and HTTP players meet")
    .addOption(setting("--host <address>", "where to listen; 0.0.0.0 lets other machines in", arg.host, "127.0.0.1"))
    .addOption(setting("--http-host <address>", "where the HTTP port listens, if not on --host", arg.host))
    .addOption(setting("--tcp-port <port>", "for CSE 132 clients; 0 picks a free port", arg.portOrAny, 3001))
    .addOption(setting("--http-port <port>", "for 10×10 clients, the page, the API and the feed", arg.portOrAny, 8080))
    .addOption(setting("--data <folder>", "where matches are kept", arg.filled, DEFAULT_DATA_FOLDER))
    // A parser that refused the URL would print it, with its password.
    .addOption(setting("--database <url>", "keep them in PostgreSQL, as one of several gateways", String))
    .addOption(
      setting("--advertise <host[:port]>", "with --database: where the other gateways reach this one", arg.hostAndPort),
    )
    .addOption(setting("--password <text>", "of the CSE 132 hello", String, DEFAULT_PASSWORD))
    .addOption(
      setting("--admin-token <text>", "for tournament and admin; else made once and kept in --data", arg.filled),
    )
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
    .addOption(
      setting("--trust-proxy [addresses]", "believe X-Forwarded-For and PROXY headers from these", arg.list).preset(
        "loopback",
      ),
    )
    .addOption(setting("--allow-origin <origins>", "other sites whose pages may watch", arg.origins))
    .addOption(setting("--log-level <level>", "debug shows every shot", String, "info").choices(levels))
    .addHelpText("after", examples("battleship gateway", "battleship gateway --host 0.0.0.0"))
    .action(async (options) => (await import("../commands/gateway.ts")).runGateway(options));

  program
    .command("migrate")
    .description("copy a stopped gateway's data folder into PostgreSQL")
    .addOption(setting("--data <folder>", "it is left untouched", arg.filled, DEFAULT_DATA_FOLDER))
    .addOption(setting("--database <url>", "one that has no history yet", String).makeOptionMandatory())
    .addHelpText(
      "after",
      examples("battleship migrate --data battleship-data --database postgres://battleship@db/battleship"),
    )
    .action(async (options) => (await import("../commands/migrate.ts")).runMigrate(options));
}
