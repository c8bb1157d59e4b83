import type { Duplex } from "node:stream";
import type { Network } from "./network.ts";

/** The same news may go to a thousand readers, and writing more than this to each would be a long stall. */
const LARGE_WRITE = 16 * 1024;

/** The way out to one reader: history at the reader's pace, then live output up to a bound. */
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

  /** Gives false, and sends nothing from then on, if the reader is too far behind. */
  send(bytes: Uint8Array): boolean {
    if (this.#isShut) return true;
    if ((this.#behindHistory ? this.#behindBytes : this.#socket.writableLength) > this.#maxUnsent) {
      this.shut();
      return false;
    }
    if (this.#behindHistory) {
      this.#behindHistory.push(bytes);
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
    if (live.length > 0 && !this.#isShut) this.send(Buffer.concat(live));
  }

  shut(): void {
    this.#isShut = true;
    this.#behindHistory?.splice(0);
  }

  #noteUnsent(): void {
    this.#network.unsent.note(this.#socket, this.#address, this.#behindBytes);
  }
}

/** Writes at once, or if it is large in the reader's turn. Whatever is written meanwhile follows it. */
export function writeLive({ queue }: Pick<Network, "queue">, socket: Duplex, address: string, bytes: Uint8Array): void {
  if (bytes.length > LARGE_WRITE && !socket.writableCorked) {
    socket.cork();
    queue.turn(address, "large").then(() => socket.uncork());
  }
  socket.write(bytes);
}

/** Resolves when a page of history may be read and written: the reader has taken the last, and others had their turn. */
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
