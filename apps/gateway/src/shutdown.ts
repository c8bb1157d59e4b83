import { setTimeout as sleep } from "node:timers/promises";
import { ALL_SHARDS, type HubControl } from "@battleship/hub";
import type { GatewayStorage } from "./storage.ts";

/** A clean stop gives its last messages to players and spectators this long to be sent. */
const FAREWELL_MS = 30;
/** A stop waits this long for a journal that another program has locked. Nothing unsaved has been answered. */
const LAST_COMMIT_MS = 3000;

/** Ends a gateway in one of two ways: cleanly when it is told to stop, or at once when it can commit no more. */
export class Shutdown {
  readonly #control: HubControl;
  readonly #storage: GatewayStorage;
  readonly #onClose: (() => void)[] = [];
  #isClosed = false;

  constructor(control: HubControl, storage: GatewayStorage) {
    this.#control = control;
    this.#storage = storage;
  }

  /** Adds something to end, such as a timer, however the gateway ends. */
  onClose(end: () => void): void {
    this.#onClose.push(end);
  }

  /** Closes the gateway if `trouble` resolves, and then gives the error to show to the operator. */
  async closeOn(trouble: Promise<unknown>): Promise<Error> {
    const error = await trouble;
    // A clean stop closes the storage too, and what fails because of that is not a failure of the gateway.
    if (this.#isClosed) return new Promise<never>(() => {});
    this.#close();
    return this.#storage.explain(error);
  }

  /** Commits what is left, calls `sayFarewell` to tell the clients, and closes. */
  async stop(sayFarewell: () => void): Promise<void> {
    if (this.#isClosed) return;
    const isSaved = await Promise.race([this.#control.stop(), sleep(LAST_COMMIT_MS, false)]);
    sayFarewell();
    await sleep(FAREWELL_MS);
    if (isSaved && !this.#isClosed) {
      await Promise.race([this.#storage.tidy().catch(() => {}), sleep(LAST_COMMIT_MS, undefined, { ref: false })]);
    }
    this.#close();
  }

  /** Ends a gateway that could not finish starting. One of several leaves its matches as they are, for the others. */
  async abandonStart(): Promise<void> {
    if (!this.#storage.share && !this.#isClosed) await this.#control.stop();
    this.#close();
  }

  #close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    // The hub lets go of its matches first. Otherwise it would record each closed connection as a forfeit.
    void this.#control.handOver(ALL_SHARDS);
    this.#storage.close();
    for (const end of this.#onClose) end();
  }
}
