import type { Duplex } from "node:stream";
import type { Network } from "./network.ts";

/** The same news may go to a thousand readers, and writing more than this to each would be a long stall. */
const LARGE_WRITE = 16 * 1024;

/**
 * Writes to one reader without letting it cost unbounded memory. History goes out only as fast as the reader takes
 * it, and live output may pile up only to a limit. Text is written as Latin-1, one byte a character.
 */
export class BoundedWriter {
  readonly #network: Pick<Network, "queue" | "unsent">;
  readonly #socket: Duplex;
  readonly #address: string;
  readonly #maxUnsent: number;
  /** Live output that came while history was still going out. */
  #behindHistory: Uint8Array[] | undefined;
  #behindBytes = 0;
  #isShut = false;

  constructor(network: Pick<Network, "queue" | "unsent">, socket: Duplex, address: string, maxUnsent: number) {
    this.#network = network;
    this.#socket = socket;
    this.#address = address;
    this.#maxUnsent = maxUnsent;
  }

  /** The live output that the reader has not taken yet. */
  get unsentBytes(): number {
    return this.#behindHistory ? this.#behindBytes : this.#socket.writableLength;
  }

  /** Gives false, and sends nothing from then on, if the reader is too far behind. */
  send(bytes: Uint8Array | string): boolean {
    if (this.#isShut) return true;
    if (this.unsentBytes > this.#maxUnsent) {
      this.shut();
      return false;
    }
    if (this.#behindHistory) {
      this.#behindHistory.push(typeof bytes === "string" ? Buffer.from(bytes, "latin1") : bytes);
      this.#behindBytes += bytes.length;
    } else {
      writeLive(this.#network, this.#socket, this.#address, bytes);
    }
    this.#noteUnsent();
    return true;
  }

  /** Writes the pages ahead of anything that is sent meanwhile. A page is read only when there is room for it. */
  async replay(pages: AsyncIterable<Uint8Array>): Promise<void> {
    const live: Uint8Array[] = [];
    this.#behindHistory = live;
    await turnToWrite(this.#network, this.#socket, this.#address);
    for await (const page of pages) {
      if (this.#isShut || this.#socket.destroyed) return;
      this.#socket.write(page);
      this.#noteUnsent();
      await turnToWrite(this.#network, this.#socket, this.#address);
    }
    this.#behindHistory = undefined;
    this.#behindBytes = 0;
    if (live.length > 0) this.send(Buffer.concat(live));
  }

  shut(): void {
    this.#isShut = true;
    this.#behindHistory?.splice(0);
  }

  #noteUnsent(): void {
    this.#network.unsent.note(this.#socket, this.#address, this.#behindBytes);
  }
}

/** Writes at once, except that a large write waits for the reader's turn in the queue. Later writes follow it in order. */
export function writeLive(
  { queue }: Pick<Network, "queue">,
  socket: Duplex,
  address: string,
  bytes: Uint8Array | string,
): void {
  if (bytes.length > LARGE_WRITE && !socket.writableCorked) {
    socket.cork();
    queue.turn(address, "large").then(() => socket.uncork());
  }
  socket.write(bytes, "latin1");
}

/** Resolves when the next page of history may go out: the reader has taken the previous one, and it is its turn. */
export async function turnToWrite({ queue }: Pick<Network, "queue">, socket: Duplex, address: string): Promise<void> {
  if (socket.writableNeedDrain) await drained(socket);
  await queue.turn(address, "history");
}

/** Resolves when a stream that was full has room again, or has closed. */
async function drained(stream: Duplex): Promise<void> {
  if (stream.destroyed) return;
  await new Promise<void>((resolve) => {
    const done = (): void => {
      stream.off("drain", done).off("close", done);
      resolve();
    };
    stream.on("drain", done).on("close", done);
  });
}
