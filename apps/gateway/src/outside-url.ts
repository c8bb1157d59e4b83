import { hostname, networkInterfaces } from "node:os";
import { authorityOf, type Endpoint, isEverywhere, isLoopback } from "@battleship/sockets";

/**
 * What other machines should call a listener on this address. A laptop's name means nothing to the other laptops in a
 * classroom, so its IPv4 address is given, unless it has several to choose from.
 */
export function outsideNameOf(address: string): string {
  if (!isEverywhere(address)) return address;
  const all = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses);
  const [only, ...others] = all.filter(({ family, internal }) => family === "IPv4" && !internal);
  return only && others.length === 0 ? only.address : hostname();
}

/** The URL at which other machines reach the HTTP port, if they can. */
export function outsideUrlOf({ host, port }: Endpoint, publicUrl: URL | undefined): string | undefined {
  if (publicUrl) return publicUrl.href;
  return isLoopback(host) ? undefined : `http://${authorityOf({ host: outsideNameOf(host), port })}/`;
}
