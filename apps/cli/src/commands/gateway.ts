import { type Gateway, type Settings, startGateway } from "@battleship/gateway";
import { authorityOf, isEverywhere } from "@battleship/sockets";
import type { Logger } from "pino";
import { EXIT, signalled } from "../exit.ts";
import { announce } from "../gateway/announce.ts";
import { type GatewayOptions, settingsOf } from "../gateway/settings.ts";
import { writeUrlFile } from "../gateway/url-file.ts";
import { openLog } from "../logger.ts";
import { warn } from "../terminal/text.ts";

export async function runGateway(options: GatewayOptions): Promise<void> {
  const settings = settingsOf(options);
  const { log, flush, finish } = openLog(options.logLevel);
  const stopRequested = signalled();
  const gateway = await startGateway(settings, log);
  noteUrl(settings, gateway, log);
  // Whoever started it needs the ports, however quiet the rest of the log is.
  announce(log.child({}, { level: options.logLevel === "silent" ? "silent" : "info" }), gateway, settings);
  flush();

  const failure = await Promise.race([stopRequested, gateway.drained, gateway.failure]);
  if (!failure) {
    await gateway.stop();
    log.info("stopped");
  }
  const isLogWritten = await finish();
  if (failure) warn(failure.message);
  // On Windows a thread writes the log, and `process.exit` would wait for that thread.
  if (!isLogWritten && process.platform === "win32") process.kill(process.pid);
  // Other commands wait until their output has been read, and fail if it cannot be. A gateway must exit even if
  // nobody reads its log.
  process.exit(failure ? EXIT.failed : EXIT.done);
}

function noteUrl({ data, host, httpHost = host }: Settings, { httpPort: port }: Gateway, log: Logger): void {
  try {
    writeUrlFile(data, `http://${authorityOf({ host: isEverywhere(httpHost) ? "127.0.0.1" : httpHost, port })}/`);
  } catch (err) {
    log.warn({ err }, "its URL could not be noted in the data folder, so `battleship admin` may need --gateway");
  }
}
