import type { HubControl } from "@battleship/hub";

/** A shot at a player's own server is in the air for about this long, so the gaps between them are not all missed. */
const LOOK_MS = 20;

/** Waits for a moment at which the gateway can stop without cutting a match short. */
export class Drain {
  /** Resolves at that moment. Stop at once, before a socket is read again. */
  readonly done: Promise<void>;
  #resolve = (): void => {};
  readonly #control: HubControl;
  /** How many matches, or connections that are passed on for them, a stop just now would cut short. */
  readonly atRisk: () => number;
  #timer: NodeJS.Timeout | undefined;

  constructor(control: HubControl, atRisk: () => number) {
    this.atRisk = atRisk;
    this.#control = control;
    this.done = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  begin(): void {
    this.#control.drain();
    this.#timer ??= setInterval(() => this.atRisk() === 0 && this.#resolve(), LOOK_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
