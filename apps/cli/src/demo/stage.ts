import type { Gateway } from "@battleship/gateway";
import type { Venue } from "@battleship/sessions";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import type { Screen } from "../terminal/screen.ts";

/** The private gateway that a demo plays on, and how to show it. */
export interface Stage {
  readonly gateway: Gateway;
  readonly url: URL;
  readonly screen: Screen;
  /** The pause before each shot. */
  readonly paceMs: number;
  readonly seed: number;
  readonly stopped: AbortSignal;
}

/** Where a demo's player connects. It uses a real socket, as anyone's program would. */
export function venueOver(protocol: "TCP" | "HTTP", { gateway, url }: Stage): Venue {
  const tcp = protocol === "TCP" ? { host: url.hostname, port: gateway.tcpPort } : undefined;
  return { gateway: url, password: DEFAULT_PASSWORD, tcp };
}
