import type { Gateway } from "@battleship/gateway";
import { openSession, type Session } from "@battleship/sessions";
import { DEFAULT_PASSWORD } from "@battleship/tcp/defaults";
import type { Screen } from "../terminal/screen.ts";

/** All that a demo is given. */
export interface Stage {
  readonly gateway: Gateway;
  readonly url: URL;
  readonly screen: Screen;
  /** The pause before each shot. */
  readonly paceMs: number;
  readonly seed: number;
}

/** A player who comes in over a real socket, as anyone's program would. */
export function enterOver(protocol: "TCP" | "HTTP", name: string, { gateway, url }: Stage): Promise<Session> {
  const tcp = protocol === "TCP" ? { host: url.hostname, port: gateway.tcpPort } : undefined;
  return openSession({ gateway: url, password: DEFAULT_PASSWORD, name, tcp });
}
