import type { Socket } from "node:net";

/** Drops the prefix with which a dual-stack listener reports an IPv4 peer. */
export function plainAddress(address: string): string {
  return address.startsWith("::ffff:") && address.includes(".") ? address.slice("::ffff:".length) : address;
}

export function peerAddress(socket: Socket): string {
  return plainAddress(socket.remoteAddress ?? "");
}

/** From now on the socket counts as a connection from this address, which a balancer or a gateway has vouched for. */
export function setPeerAddress(socket: Socket, address: string): void {
  Object.defineProperty(socket, "remoteAddress", { value: address, configurable: true });
}

export function hasVouchedAddress(socket: Socket): boolean {
  return Object.hasOwn(socket, "remoteAddress");
}

export function isLoopback(address: string): boolean {
  return address === "::1" || /^127\.\d+\.\d+\.\d+$/.test(address);
}

/** Whether a listener on this address takes connections on every interface. */
export function isEverywhere(address: string): boolean {
  return address === "0.0.0.0" || address === "::";
}

/** All loopback addresses are one machine. */
export function isSameMachine(a: string, b: string): boolean {
  return a === b || (isLoopback(a) && isLoopback(b));
}

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

/** `host:port`, as it stands in a URL. */
export function authorityOf({ host, port }: Endpoint): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}
