import type { Duplex } from "node:stream";
import type { Hub, Watch } from "@battleship/hub";
import { Deadline, type Network, turnToWrite, writeLive } from "@battleship/sockets";
import type { WebSocket } from "ws";
import { Backlog } from "./backlog.ts";
import { CLOSE } from "./close-codes.ts";
import { batchesOf, type FrameBatcher, frameOf, type Parcel, type Recipient } from "./frame-batcher.ts";

/** Live frames are written while no more than this is unsent. Past it, the events are read from the journal later. */
const MOST_UNSENT_LIVE = 256 * 1024;

export interface FeedServices {
  readonly hub: Hub;
  readonly network: Network;
  readonly batcher: FrameBatcher;
}

/**
 * Sends one spectator every event once: live while it keeps up, and from the journal while it is behind. Frames are
 * written straight to the socket. They cannot overtake those of ws, which queues a frame only to compress it.
 */
export class Spectator implements Recipient {
  owed: Parcel | undefined;
  readonly #services: FeedServices;
  readonly #webSocket: WebSocket;
  readonly #socket: Duplex;
  readonly #address: string;
  readonly #backlog: Backlog;
  #catchingUp: Promise<void> | undefined;
  /** The size of the live frames that it has missed since it last kept up. */
  #missedBytes = 0;

  constructor(services: FeedServices, { past, live }: Watch, webSocket: WebSocket, socket: Duplex, address: string) {
    this.#services = services;
    this.#webSocket = webSocket;
    this.#socket = socket;
    this.#address = address;
    this.#backlog = new Backlog(services.hub.matches, past);
    if (!this.#backlog.isEmpty) this.#catchingUp = this.#catchUp();
    const subscription = live.subscribe({
      next: (batch) => services.batcher.post(this, batch),
      complete: () => this.#finish(),
    });
    webSocket.on("close", () => subscription.unsubscribe());
  }

  receive(frame: Buffer, parcel: Parcel): void {
    if (!this.#isOpen) return;
    if (!this.#catchingUp && this.#socket.writableLength + frame.length <= MOST_UNSENT_LIVE) {
      writeLive(this.#services.network, this.#socket, this.#address, frame);
      if (this.#socket.writableLength === 0) return;
    } else {
      for (const batch of batchesOf(parcel)) this.#backlog.add(batch);
      this.#missedBytes += frame.length;
      this.#catchingUp ??= this.#catchUp();
    }
    this.#noteUnsent();
  }

  get #isOpen(): boolean {
    return this.#webSocket.readyState === this.#webSocket.OPEN && !this.#socket.destroyed;
  }

  async #catchUp(): Promise<void> {
    const { hub, network } = this.#services;
    const stuck = new Deadline(hub.limits.stuckReaderMs, () => this.#closeIfStuck() || stuck.restart());
    try {
      do {
        await turnToWrite(network, this.#socket, this.#address);
        const json = this.#isOpen && (await this.#backlog.take());
        if (json && this.#isOpen) this.#socket.write(frameOf(json));
        this.#noteUnsent();
        stuck.restart();
      } while (this.#isOpen && !this.#backlog.isEmpty);
    } catch (err) {
      hub.log.error({ err }, "a match could not be read for a spectator");
      this.#webSocket.close(CLOSE.failed, "the journal could not be read");
    }
    stuck.stop();
    this.#catchingUp = undefined;
    this.#missedBytes = 0;
  }

  #closeIfStuck(): boolean {
    const { hub } = this.#services;
    if (!this.#socket.writableNeedDrain || this.#missedBytes <= hub.limits.unsentBytes) return false;
    hub.countRefusal("feed", "slow-reader");
    this.#webSocket.close(CLOSE.tooSlow, "too much was left unread; resume with ?match=ID&after=SEQ");
    return true;
  }

  async #finish(): Promise<void> {
    this.#services.batcher.deliver();
    await this.#catchingUp;
    this.#webSocket.close(CLOSE.matchOver, "the match is over");
  }

  #noteUnsent(): void {
    this.#services.network.unsent.note(this.#socket, this.#address, this.#backlog.bytes);
  }
}
