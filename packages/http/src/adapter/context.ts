import type { Result } from "@battleship/core";
import type { Hub } from "@battleship/hub";
import type { Network } from "@battleship/sockets";
import type { Request } from "express";
import type { HttpRefusal } from "../wire/answer.ts";

export type Found<Value> = Result<Value, HttpRefusal["code"]>;

export interface PortRange {
  readonly from: number;
  readonly to: number;
}

/** What the gateway gives the 10×10 adapter. */
export interface HttpContext {
  readonly hub: Hub;
  readonly network: Network;
  /** The address that seat ports listen on. */
  readonly host: string;
  /** Without a range, the system picks seat ports. */
  readonly seatPorts: PortRange | undefined;
  /** Whether a shot at `/` may take a seat. */
  readonly hasWalkUp: boolean;
  /** Whether other gateways serve the same site. If so there are no seat ports, since those belong to one machine. */
  readonly isShared: boolean;
  isAdmin(request: Request): boolean;
}
