import { setTimeout as sleep } from "node:timers/promises";
import { startGateway } from "@battleship/gateway";
import { EXIT, signalled } from "../exit.ts";
import { announce } from "../gateway/announce.ts";
import { type GatewayOptions, settingsOf } from "../gateway/settings.ts";
import { openLog } from "../logger.ts";
import { warn } from "../terminal/text.ts";

/** How long a stop waits for a slow reader of the log. */
const LAST_LINES_MS = 1000;

export async function runGateway(options: GatewayOptions): Promise<void> {
  const settings = settingsOf(options);
  const { log, flush } = openLog(options.logLevel);
  const stopRequested = signalled();
  const gateway = await startGateway(settings, log);
  // Whoever started it needs the ports, however quiet the rest of the log is.
  announce(log.child({}, { level: options.logLevel === "silent" ? "silent" : "info" }), gateway, settings);
  flush();

  const failure = await Promise.race([stopRequested, gateway.drained, gateway.failure]);
  if (!failure) {
    await gateway.stop();
    log.info("stopped");
  }
  flush();
  await Promise.race([new Promise((resolve) => process.stdout.write("", resolve)), sleep(LAST_LINES_MS)]);
  if (failure) warn(failure.message);
  // Other commands wait until their output has been read, and fail if it cannot be. A gateway must exit even if
  // nobody reads its log.
  process.exit(failure ? EXIT.failed : EXIT.done);
}
