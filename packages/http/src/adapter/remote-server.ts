import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { networkInterfaces } from "node:os";
import { accept, refuse } from "@battleship/core";
import { isLoopback } from "@battleship/sockets";
import type { Request } from "express";
import type { SeatOptions } from "../contract.ts";
import type { ShapeName } from "../wire/shapes.ts";
import type { Found, HttpContext } from "./context.ts";

/** A player's own server. */
export interface RemoteServer {
  readonly host: string;
  readonly port: number;
  /** What `host` stood for when the seat was taken, if it is a name. */
  readonly address?: string | undefined;
  /** The shape that was named, or the one that has worked. */
  readonly fire?: ShapeName | undefined;
}

const NEEDS_TOKEN = "server.host needs the admin token; without it the gateway calls the address that joins";
const HIDDEN = "a proxy hides your address, so your server cannot be called; the gateway needs --trust-proxy";
const NOT_HERE = "a gateway with a public URL never calls its own machine; send a board in place of a server";
const ONLY_LOCALLY = "for a server on the gateway's own machine, join at localhost and through no proxy";

/** Decides whom the gateway may be made to call. */
export async function vetServer(
  context: HttpContext,
  request: Request,
  { host: named, port, fire }: NonNullable<SeatOptions["server"]>,
): Promise<Found<RemoteServer>> {
  const { site } = context.network;
  if (named !== undefined && !context.isAdmin(request)) return refuse("forbidden", NEEDS_TOKEN);
  const host = named ?? site.addressOf(request);
  if (host === undefined) return refuse("forbidden", HIDDEN);
  // A name that is unknown now may be known by the first shot, as a server may start late.
  const found = isIP(host) ? undefined : await lookup(host).catch(() => undefined);
  const server = { host, port, fire, address: found?.address };
  if (isOnThisMachine(server) && site.publicUrl) return refuse("forbidden", NOT_HERE);
  if (isOnThisMachine(server) && named === undefined && !site.isLocal(request)) {
    return refuse("foreign-host", ONLY_LOCALLY);
  }
  if (isOwnPort(context, port)) return refuse("forbidden", `port ${port} is one of the gateway's own; choose another`);
  return accept(server);
}

export function isOwnPort({ network, seatPorts }: HttpContext, port: number): boolean {
  const isSeatPort = seatPorts !== undefined && port >= seatPorts.from && port <= seatPorts.to;
  return isSeatPort || network.connections.isOwnPort(port);
}

/** These are read once, so that a seat's server has the same identity when it is claimed and when it is given up. */
let ownAddresses: ReadonlySet<string> | undefined;

/** The same text for all ways of naming one server. */
export function identityOf(server: RemoteServer): string {
  const address = server.address ?? server.host.toLowerCase();
  ownAddresses ??= new Set(Object.values(networkInterfaces()).flatMap((all = []) => all.map((one) => one.address)));
  return `${isOnThisMachine(server) || ownAddresses.has(address) ? "localhost" : address} ${server.port}`;
}

function isOnThisMachine({ host, address = host }: RemoteServer): boolean {
  return isLoopback(address) || host === "localhost";
}
