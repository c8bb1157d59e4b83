import type { AddressInfo, Server, Socket } from "node:net";
import { isLoopback, peerAddress } from "./address.ts";
import { hangUp } from "./bounded-writer.ts";

export interface RegistryOptions {
  readonly connectionsAnAddress: number;
  /** A trusted proxy speaks for many, so it has no limit. Nor has loopback. */
  isProxy(address: string): boolean;
  onRefusal(door: string): void;
}

export interface Door {
  /** The protocol behind it, for counting. */
  readonly name: string;
  /** What a connection over the limit is told, in that protocol. */
  readonly refusal: Uint8Array | string;
}

/** Knows every open connection on every port, so that it can limit an address and close them all. */
export class ConnectionRegistry {
  readonly #options: RegistryOptions;
  readonly #doors = new Map<Socket, string>();
  readonly #perAddress = new Map<string, number>();
  readonly #ports = new Map<number, Server>();
  readonly #servers = new Set<Server>();
  /** One listener for all sockets, where a closure each would cost memory. */
  readonly #onClose: (this: Socket) => void;

  constructor(options: RegistryOptions) {
    this.#options = options;
    const leave = (socket: Socket): void => this.#leave(socket);
    this.#onClose = function () {
      leave(this);
    };
  }

  /** Stands between a server and its own connection listeners, which see only what is admitted. Call it before listening. */
  guard(server: Server, door: Door): void {
    const listeners = server.listeners("connection");
    this.#servers.add(server);
    server.once("close", () => this.#servers.delete(server));
    server.once("listening", () => {
      const { port } = server.address() as AddressInfo;
      this.#ports.set(port, server);
      // A server reports its close only after its last connection, by when another may have the port.
      server.once("close", () => this.#ports.get(port) === server && this.#ports.delete(port));
    });
    server.removeAllListeners("connection").on("connection", (socket) => {
      if (this.#admit(socket, door)) for (const listener of listeners) listener.call(server, socket);
    });
  }

  /** Counts an open connection under another name, as when HTTP is upgraded. */
  rename(socket: Socket, name: string): void {
    if (this.#doors.has(socket)) this.#doors.set(socket, name);
  }

  doorsInUse(): Iterable<string> {
    return this.#doors.values();
  }

  isOwnPort(port: number): boolean {
    return this.#ports.has(port);
  }

  closeAll(): void {
    for (const server of this.#servers) server.close();
    for (const socket of this.#doors.keys()) socket.destroy();
  }

  #admit(socket: Socket, door: Door): boolean {
    const address = peerAddress(socket);
    const isCounted = !isLoopback(address) && !this.#options.isProxy(address);
    if (isCounted && (this.#perAddress.get(address) ?? 0) >= this.#options.connectionsAnAddress) {
      this.#options.onRefusal(door.name);
      hangUp(socket.on("error", socket.destroy), door.refusal);
      return false;
    }
    if (isCounted) this.#count(address, 1);
    this.#doors.set(socket, door.name);
    socket.on("close", this.#onClose);
    return true;
  }

  #leave(socket: Socket): void {
    this.#doors.delete(socket);
    // Node keeps a socket's address once it has been asked for.
    const address = peerAddress(socket);
    if (this.#perAddress.has(address)) this.#count(address, -1);
  }

  #count(address: string, change: number): void {
    const count = (this.#perAddress.get(address) ?? 0) + change;
    if (count > 0) this.#perAddress.set(address, count);
    else this.#perAddress.delete(address);
  }
}
