import type { AddressInfo, Server, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { hasVouchedAddress, peerAddress, setPeerAddress } from "./address.ts";
import { hangUp } from "./hang-up.ts";
import { peek } from "./peek.ts";
import { parseProxyHeader } from "./proxy-header.ts";

/** This many refused connections may stay open while they read why. Any more are closed right after the refusal. */
const MOST_LINGERING = 16;
/** How long to wait for a trusted proxy's first bytes, which are either a PROXY header or a request. */
const PROXY_HEADER_MS = 10_000;

export interface RegistryOptions {
  readonly connectionsAnAddress: number;
  /** Whether an address has a limit of its own. */
  isLimited(address: string): boolean;
  /** Whether a connection from this address may begin with a PROXY header that names its client. */
  isProxy?(address: string): boolean;
  onConnection?(): void;
  onRefusal(protocol: string): void;
}

export interface Listener {
  readonly protocol: string;
  /** What a connection over the limit is told, in that protocol. */
  readonly refusal: Uint8Array | string;
}

/** Knows every open connection on every port, so that it can limit an address and close them all. */
export class ConnectionRegistry {
  readonly #options: RegistryOptions;
  readonly #protocols = new Map<Duplex, string>();
  readonly #byAddress = new Map<string, Set<Socket>>();
  readonly #lingering = new Set<Socket>();
  readonly #unnamed = new Set<Socket>();
  readonly #ports = new Map<number, Server>();
  readonly #servers = new Set<Server>();
  /** One listener for all sockets, where a closure each would cost memory. */
  readonly #onClose: (this: Socket) => void;

  constructor(options: RegistryOptions) {
    this.#options = options;
    const forget = (socket: Socket): void => this.#forget(socket);
    this.#onClose = function () {
      forget(this);
    };
  }

  /** Stands between a server and its own connection listeners, which see only what is admitted. Call it before listening. */
  guard(server: Server, listener: Listener): void {
    const handlers = server.listeners("connection");
    this.#servers.add(server);
    server.once("close", () => this.#servers.delete(server));
    server.once("listening", () => {
      const { port } = server.address() as AddressInfo;
      this.#ports.set(port, server);
      // A server reports its close only once its last connection has ended, and by then another may have the port.
      server.once("close", () => this.#ports.get(port) === server && this.#ports.delete(port));
    });
    server.removeAllListeners("connection").on("connection", (socket) => {
      this.#options.onConnection?.();
      const serve = (): void => {
        if (this.#admit(socket, listener)) for (const handler of handlers) handler.call(server, socket);
      };
      if (this.#options.isProxy?.(peerAddress(socket)) && !hasVouchedAddress(socket)) this.#nameClient(socket, serve);
      else serve();
    });
  }

  /** Counts an open connection under another protocol, as when HTTP is upgraded. */
  rename(socket: Duplex, protocol: string): void {
    if (this.#protocols.has(socket)) this.#protocols.set(socket, protocol);
  }

  protocolOf(socket: Duplex): string | undefined {
    return this.#protocols.get(socket);
  }

  /** One for each open connection. */
  protocolsInUse(): Iterable<string> {
    return this.#protocols.values();
  }

  isOwnPort(port: number): boolean {
    return this.#ports.get(port)?.listening === true;
  }

  closeAll(): void {
    for (const server of this.#servers) server.close();
    for (const socket of [...this.#protocols.keys(), ...this.#lingering, ...this.#unnamed]) socket.destroy();
  }

  async #nameClient(socket: Socket, serve: () => void): Promise<void> {
    this.#unnamed.add(socket);
    const header = await peek(socket, PROXY_HEADER_MS, parseProxyHeader);
    this.#unnamed.delete(socket);
    if (!header) return void socket.destroy();
    if (header.value) setPeerAddress(socket, header.value);
    serve();
    socket.resume();
  }

  #admit(socket: Socket, { protocol, refusal }: Listener): boolean {
    const address = peerAddress(socket);
    socket.on("close", this.#onClose);
    if (this.#options.isLimited(address)) {
      const others = this.#byAddress.get(address) ?? new Set();
      if (others.size >= this.#options.connectionsAnAddress && !this.#closeIdle(others)) {
        this.#options.onRefusal(protocol);
        this.#refuse(socket, refusal);
        return false;
      }
      this.#byAddress.set(address, others.add(socket));
    }
    this.#protocols.set(socket, protocol);
    return true;
  }

  /** Makes room by closing an HTTP connection that is between requests. Node sets a `timeout` on those and no others. */
  #closeIdle(sockets: ReadonlySet<Socket>): boolean {
    for (const socket of sockets) {
      if (!socket.timeout || socket.writableLength > 0) continue;
      this.#forget(socket.destroy());
      return true;
    }
    return false;
  }

  #refuse(socket: Socket, refusal: Listener["refusal"]): void {
    hangUp(socket.on("error", socket.destroy), refusal);
    if (this.#lingering.size < MOST_LINGERING) this.#lingering.add(socket);
    else socket.destroy();
  }

  #forget(socket: Socket): void {
    this.#protocols.delete(socket);
    this.#lingering.delete(socket);
    // Node keeps a socket's address once it has been asked for.
    const address = peerAddress(socket);
    const others = this.#byAddress.get(address);
    if (others?.delete(socket) && others.size === 0) this.#byAddress.delete(address);
  }
}
