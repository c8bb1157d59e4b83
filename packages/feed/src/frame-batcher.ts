import type { Batch } from "@battleship/hub";
import { Sender } from "ws";

const TEXT_FRAME = { fin: true, opcode: 1 };
/** About what one write to a socket costs. */
const WRITE_MS = 0.005;

export function frameOf(json: string): Buffer {
  return Buffer.concat(Sender.frame(Buffer.from(json), TEXT_FRAME));
}

export interface Recipient {
  /** `frame` holds the events of `batches`. */
  receive(frame: Buffer, batches: readonly Batch[]): void;
}

/**
 * Carries live events to spectators, one frame each a round, built once for all who are owed the same.
 * A small audience is served in the same turn of the event loop. A large one waits about as long as serving it
 * takes, so that more events share each write and the players keep half of the loop.
 */
export class FrameBatcher {
  #owed = new Map<Recipient, Batch[]>();
  #timer: NodeJS.Timeout | undefined;

  post(recipient: Recipient, batch: Batch): void {
    if (this.#owed.size === 0) queueMicrotask(() => this.#schedule());
    const batches = this.#owed.get(recipient);
    if (batches) batches.push(batch);
    else this.#owed.set(recipient, [batch]);
  }

  deliver(): void {
    const owed = this.#owed;
    clearTimeout(this.#timer);
    this.#owed = new Map();
    // Spectators of different matches come in any order, so a frame is looked up by its first batch.
    const built = new Map<Batch | undefined, { readonly batches: Batch[]; readonly frame: Buffer }>();
    for (const [recipient, batches] of owed) {
      let same = built.get(batches[0]);
      if (!same || !isSameList(same.batches, batches)) {
        same = { batches, frame: frameOf(JSON.stringify(batches.flat())) };
        built.set(batches[0], same);
      }
      recipient.receive(same.frame, batches);
    }
  }

  #schedule(): void {
    const ms = this.#owed.size * WRITE_MS;
    if (ms < 1) this.deliver();
    else this.#timer = setTimeout(() => this.deliver(), ms);
  }
}

function isSameList(a: readonly Batch[], b: readonly Batch[]): boolean {
  return a.length === b.length && a.every((batch, index) => batch === b[index]);
}
