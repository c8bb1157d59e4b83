import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { isIP, type Socket } from "node:net";
import { hostname } from "node:os";
import proxyAddress from "proxy-addr";
import { authorityOf, isLoopback, peerAddress, plainAddress } from "./address.ts";

/** As much of a request as says who sent it. */
export interface Visit {
  readonly headers: IncomingHttpHeaders;
  readonly socket: Socket;
}

export interface SiteOptions {
  /** Where users reach this server through a proxy. */
  readonly publicUrl?: URL | undefined;
  /** Addresses and ranges whose `X-Forwarded-For` is believed. */
  readonly trustedProxies?: readonly string[] | undefined;
  /** Other sites whose pages may watch; `*` for all. */
  readonly allowedOrigins?: readonly string[] | undefined;
}

const FORWARDING_HEADERS = [
  "x-forwarded-for",
  "x-forwarded-host",
  "x-forwarded-proto",
  "x-real-ip",
  "forwarded",
  "via",
];

export function isForwarded({ headers }: Visit): boolean {
  return FORWARDING_HEADERS.some((name) => headers[name] !== undefined);
}

/** Tells this site's own visitors from other sites' pages and from what proxies pass on. */
export class Site {
  readonly publicUrl: URL | undefined;
  readonly #allowedOrigins: readonly string[];
  readonly #trust: (address: string, hop: number) => boolean;
  readonly #ownNames: Set<string | undefined>;

  /** Throws if a trusted proxy is not an address or a range. */
  constructor({ publicUrl, trustedProxies = [], allowedOrigins = [] }: SiteOptions = {}) {
    this.publicUrl = publicUrl;
    this.#allowedOrigins = allowedOrigins;
    this.#trust = proxyAddress.compile([...trustedProxies]);
    const machine = hostname().toLowerCase();
    this.#ownNames = new Set(["localhost", machine, `${machine}.local`, publicUrl?.hostname]);
  }

  isProxy(address: string): boolean {
    return this.#trust(address, 0);
  }

  /** Many users may come through loopback or a trusted proxy, so the limits for one address apply to neither. */
  isLimited(address: string): boolean {
    return !isLoopback(address) && !this.isProxy(address);
  }

  /** Who is asking, or nothing if a proxy hides that. */
  addressOf(request: IncomingMessage): string | undefined {
    const peer = peerAddress(request.socket);
    if (!isForwarded(request)) return peer;
    if (!this.isProxy(peer) || !request.headers["x-forwarded-for"]) return undefined;
    const address = plainAddress(proxyAddress(request, this.#trust));
    return isIP(address) ? address : undefined;
  }

  /** Whose share a request counts against: its sender's, or the proxy's that hides the sender. */
  senderOf(request: IncomingMessage): string {
    return this.addressOf(request) ?? peerAddress(request.socket);
  }

  /** The URL at which this visitor reaches the site. */
  baseUrlFor({ headers, socket }: Visit): URL {
    const arrivedAt = authorityOf({ host: plainAddress(socket.localAddress ?? ""), port: socket.localPort ?? 0 });
    const named = /^[\w.:[\]-]+$/.test(headers.host ?? "") ? URL.parse(`http://${headers.host}/`) : null;
    return this.publicUrl ?? named ?? new URL(`http://${arrivedAt}/`);
  }

  /** Catches DNS rebinding: another site can point its own name at 127.0.0.1, but that name then shows in `Host`. */
  hasForeignHost({ headers }: Visit): boolean {
    const name = headers.host?.toLowerCase().replace(/:\d*$/, "");
    if (!name || name.startsWith("[") || isIP(name) || name.endsWith(".localhost")) return false;
    return !this.#ownNames.has(name);
  }

  /** Whether a program or a page of this very machine sent it. */
  isLocal(visit: Visit): boolean {
    return isLoopback(peerAddress(visit.socket)) && !isForwarded(visit) && !this.hasForeignHost(visit);
  }

  isFromForeignPage(visit: Visit): boolean {
    const { origin, host, "sec-fetch-site": relation } = visit.headers;
    if (relation !== undefined && relation !== "same-origin" && relation !== "none") return true;
    if (origin === undefined || origin === this.publicUrl?.origin) return false;
    if (!URL.canParse(origin) || new URL(origin).host !== host?.toLowerCase()) return true;
    // Any page can add a forwarding header, so only a trusted proxy vouches for a name on loopback.
    const peer = peerAddress(visit.socket);
    return isLoopback(peer) && this.hasForeignHost(visit) && !this.isProxy(peer);
  }

  allowsOrigin(origin: string | undefined): boolean {
    return origin !== undefined && (this.#allowedOrigins.includes("*") || this.#allowedOrigins.includes(origin));
  }
}
