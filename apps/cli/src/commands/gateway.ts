import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN_TOKEN_FILE, type Gateway, readRoomsFile, type Settings, startGateway } from "@battleship/gateway";
import type { PortRange } from "@battleship/http";
import { authorityOf, type Endpoint, Site } from "@battleship/sockets";
import type { Logger } from "pino";
import * as arg from "../arguments.ts";
import { EXIT, orRefuse, Refused, signalled } from "../exit.ts";
import { PAGE_FOLDER } from "../local-gateway.ts";
import { openLog } from "../logger.ts";
import { warn } from "../terminal/text.ts";

interface GatewayOptions
  extends Pick<
    Settings,
    "host" | "httpHost" | "tcpPort" | "httpPort" | "data" | "password" | "adminToken" | "publicUrl"
  > {
  readonly database?: string;
  readonly advertise?: Endpoint;
  readonly rooms?: string;
  readonly seatPorts?: PortRange;
  readonly turnTimeout: number;
  readonly placementTimeout: number;
  readonly resumeTimeout: number;
  readonly retain?: number;
  readonly trustProxy?: string[];
  readonly allowOrigin?: string[];
  readonly logLevel: string;
}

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
  // Other commands end only when their output has been taken, and fail if it could not be. A log is not worth that.
  process.exit(failure ? EXIT.failed : EXIT.done);
}

function settingsOf(options: GatewayOptions): Settings {
  const { tcpPort, httpPort } = options;
  if (tcpPort !== 0 && tcpPort === httpPort) throw new Refused("--tcp-port and --http-port must differ");
  return {
    ...options,
    rooms: options.rooms === undefined ? [] : orRefuse(readRoomsFile(options.rooms)),
    site: siteOf(options),
    retainDays: options.retain,
    trustedProxies: trustedProxiesOf(options.trustProxy ?? []),
    allowedOrigins: options.allowOrigin,
    limits: {
      turnMs: options.turnTimeout * 1000,
      placementMs: options.placementTimeout * 1000,
      resumeMs: options.resumeTimeout * 1000,
    },
    pageFolder: PAGE_FOLDER,
  };
}

function siteOf({ database: url, advertise, host, seatPorts }: GatewayOptions): Settings["site"] {
  if (url === undefined && advertise)
    throw new Refused("--advertise is for one of several gateways, so it needs --database");
  if (url === undefined) return undefined;
  if (seatPorts)
    throw new Refused(
      "seat ports belong to one machine, so leave --seat-ports out; `battleship join` opens a port on the player's own",
    );
  const advertised = advertise ?? { host: arg.host(host), port: 0 };
  if (!isEverywhere(advertised.host)) return { url, advertised };
  throw new Refused("--database needs --advertise HOST: the address at which the other gateways reach this one");
}

function isEverywhere(address: string): boolean {
  return address === "0.0.0.0" || address === "::";
}

/** A variable cannot be a bare flag, so it may say yes or no. */
function trustedProxiesOf(words: readonly string[]): string[] {
  const trustedProxies = words
    .filter((word) => !/^(false|no|0)$/i.test(word))
    .map((word) => (/^(true|yes|1)$/i.test(word) ? "loopback" : word));
  try {
    new Site({ trustedProxies });
    return trustedProxies;
  } catch {
    throw new Refused(
      "--trust-proxy takes addresses or ranges, such as 10.0.0.5,192.168.0.0/24, or nothing for loopback",
    );
  }
}

function announce(log: Logger, gateway: Gateway, settings: Settings): void {
  const { tcpPort, httpPort, roomPorts, hasWalkUp } = gateway;
  const nameOf = (address: string, given: string): string =>
    settings.publicUrl?.hostname ?? (isEverywhere(address) ? hostname() : arg.host(given));
  const host = nameOf(gateway.host, settings.host);
  const httpHost = nameOf(gateway.httpHost, settings.httpHost ?? settings.host);
  const url = settings.publicUrl?.href ?? `http://${authorityOf({ host: httpHost, port: httpPort })}/`;
  log.info({ tcpPort, httpPort, ...(roomPorts.size > 0 && { roomPorts: Object.fromEntries(roomPorts) }) }, "ready");
  log.info(`CSE 132 clients: connect to ${host}, port ${tcpPort}`);
  log.info(`10×10 programs:  battleship run --gateway ${url}  (or join, to start them yourself)`);
  if (hasWalkUp) log.info(`or just fire:    curl -X POST '${url}?x=5&y=7'`);
  log.info(`watch or play:   ${url}  (the feed is ${url.replace(/^http/, "ws")}feed)`);
  if (!settings.adminToken) log.info(`admin token:     in ${join(settings.data, ADMIN_TOKEN_FILE)}`);
}
