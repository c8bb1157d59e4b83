import type { Duplex } from "node:stream";

export interface UnsentOptions {
  readonly bytesAnAddress: number;
  readonly bytesInAll: number;
  /** Whether an address has a limit of its own. */
  isLimited(address: string): boolean;
  onEviction(socket: Duplex): void;
}

interface Backlog {
  readonly address: string;
  bytes: number;
  /** The part that is held for the socket outside its own buffer. */
  heldBytes: number;
}

/** Bounds the output that waits in memory for slow readers. Past a limit, the one with the most unread is cut off. */
export class UnsentLimit {
  readonly #options: UnsentOptions;
  readonly #backlogs = new Map<Duplex, Backlog>();
  readonly #byAddress = new Map<string, number>();
  #total = 0;

  constructor(options: UnsentOptions) {
    this.#options = options;
  }

  get bytes(): number {
    return this.#total;
  }

  /** Call it after a write that may be large or one of many, with any bytes that are still held back for the socket. */
  note(socket: Duplex, address: string, heldBytes = 0): void {
    const known = this.#backlogs.get(socket);
    // Less than the socket's own small buffer is not worth counting.
    if (socket.destroyed || (!known && heldBytes === 0 && !socket.writableNeedDrain)) return;
    const backlog = known ?? this.#track(socket, address);
    backlog.heldBytes = heldBytes;
    this.#count(backlog, socket.writableLength + heldBytes);

    const { bytesAnAddress, bytesInAll, isLimited } = this.#options;
    while (isLimited(address) && (this.#byAddress.get(address) ?? 0) > bytesAnAddress) this.#evict(address);
    while (this.#total > bytesInAll) this.#evict(this.#addressOwedMost());
  }

  #track(socket: Duplex, address: string): Backlog {
    const backlog = { address, bytes: 0, heldBytes: 0 };
    this.#backlogs.set(socket, backlog);
    socket.on("drain", () => this.#count(backlog, socket.writableLength + backlog.heldBytes));
    socket.once("close", () => this.#forget(socket, backlog));
    return backlog;
  }

  #forget(socket: Duplex, backlog: Backlog): void {
    this.#count(backlog, 0);
    this.#backlogs.delete(socket);
  }

  #count(backlog: Backlog, bytes: number): void {
    const ofAddress = (this.#byAddress.get(backlog.address) ?? 0) + bytes - backlog.bytes;
    if (ofAddress > 0) this.#byAddress.set(backlog.address, ofAddress);
    else this.#byAddress.delete(backlog.address);
    this.#total += bytes - backlog.bytes;
    backlog.bytes = bytes;
  }

  #addressOwedMost(): string {
    return [...this.#byAddress].reduce((most, other) => (other[1] > most[1] ? other : most))[0];
  }

  #evict(address: string): void {
    const [socket, backlog] = [...this.#backlogs]
      .filter(([, other]) => other.address === address)
      .reduce((most, other) => (other[1].bytes > most[1].bytes ? other : most));
    this.#forget(socket, backlog);
    this.#options.onEviction(socket);
    socket.destroy();
  }
}
