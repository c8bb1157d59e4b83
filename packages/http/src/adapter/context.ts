import type { Hub } from "@battleship/hub";
import type { ConnectionRegistry, Site } from "@battleship/sockets";
import type { Request } from "express";

export interface PortRange {
  readonly from: number;
  readonly to: number;
}

/** What the gateway gives the 10×10 adapter. */
export interface HttpContext {
  readonly hub: Hub;
  readonly site: Site;
  readonly connections: ConnectionRegistry;
  /** The address that seat ports listen on. */
  readonly host: string;
  /** Without a range, the system picks seat ports. */
  readonly seatPorts: PortRange | undefined;
  /** Whether a shot at `/` may take a seat. */
  readonly hasWalkUp: boolean;
  isAdmin(request: Request): boolean;
}
