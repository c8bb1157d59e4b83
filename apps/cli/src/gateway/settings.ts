import { readRoomsFile, type Settings } from "@battleship/gateway";
import type { PortRange } from "@battleship/http";
import { type Endpoint, isEverywhere, Site } from "@battleship/sockets";
import { orRefuse, Refused } from "../exit.ts";
import { PAGE_FOLDER } from "../local-gateway.ts";

export interface GatewayOptions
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

/** Turns the flags of `battleship gateway` into its settings, and refuses flags that do not go together. */
export function settingsOf(options: GatewayOptions): Settings {
  const { tcpPort, httpPort } = options;
  if (tcpPort !== 0 && tcpPort === httpPort) throw new Refused("--tcp-port and --http-port must differ");
  if (/\p{Cc}/u.test(options.password)) {
    throw new Refused("the password has a control character in it, perhaps the line end of a file saved on Windows");
  }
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
  const advertised = advertise ?? { host, port: 0 };
  if (!isEverywhere(advertised.host)) return { url, advertised };
  throw new Refused("--database needs --advertise HOST: the address at which the other gateways reach this one");
}

/** `--trust-proxy` can be given with no value, but its variable cannot, so the variable may say yes or no. */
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
