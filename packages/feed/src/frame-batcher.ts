import type { Batch } from "@battleship/hub";
import { Sender } from "ws";

const TEXT_FRAME = { fin: true, opcode: 1 };
/** About what one write to a socket costs. */
const WRITE_MS = 0.005;

export function frameOf(json: string): Buffer {
  return Buffer.concat(Sender.frame(Buffer.from(json), TEXT_FRAME));
}

/** The live events that a spectator is owed, as a list with the newest batch first. Spectators who are owed the same share one. */
export interface Parcel {
  readonly batch: Batch;
  readonly before: Parcel | undefined;
  frame?: Buffer | undefined;
}

export function batchesOf(parcel: Parcel): Batch[] {
  const batches: Batch[] = [];
  for (let rest: Parcel | undefined = parcel; rest; rest = rest.before) batches.push(rest.batch);
  return batches.reverse();
}

export interface Recipient {
  /** Only the batcher changes this. */
  owed: Parcel | undefined;
  /** `frame` holds the events of `parcel`. */
  receive(frame: Buffer, parcel: Parcel): void;
}

/**
 * Carries live events to spectators. In each round a spectator gets one frame, which is built once for all who are
 * owed the same. A small audience is served at once. A large one first waits about as long as serving it will take,
 * so that more events share each write and the players keep half of the gateway's time.
 */
export class FrameBatcher {
  #recipients: Recipient[] = [];
  #latest: Parcel | undefined;
  #timer: NodeJS.Timeout | undefined;

  post(recipient: Recipient, batch: Batch): void {
    const before = recipient.owed;
    if (!before && this.#recipients.push(recipient) === 1) queueMicrotask(() => this.#schedule());
    // A batch is posted to its spectators one after another, so the latest parcel usually fits the next one too.
    if (this.#latest?.batch !== batch || this.#latest.before !== before) {
      this.#latest = { batch, before, frame: undefined };
    }
    recipient.owed = this.#latest;
  }

  deliver(): void {
    const recipients = this.#recipients;
    clearTimeout(this.#timer);
    this.#recipients = [];
    this.#latest = undefined;
    for (const recipient of recipients) {
      const parcel = recipient.owed;
      recipient.owed = undefined;
      if (!parcel) continue;
      parcel.frame ??= frameOf(JSON.stringify(batchesOf(parcel).flat()));
      recipient.receive(parcel.frame, parcel);
    }
  }

  #schedule(): void {
    const ms = this.#recipients.length * WRITE_MS;
    if (ms < 1) this.deliver();
    else this.#timer = setTimeout(() => this.deliver(), ms);
  }
}
