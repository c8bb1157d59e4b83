import type { HubControl } from "@battleship/hub";

/**
 * A match is at risk while a shot is on its way to a player's own server. Such shots take about this long, so checking
 * this often finds a gap between two of them.
 */
const CHECK_MS = 20;

/** Waits for a moment at which the gateway can stop without cutting a match short. */
export class Drain {
  /** Resolves at that moment. The caller must stop the gateway at once, before it reads another shot. */
  readonly done: Promise<void>;
  #resolve = (): void => {};
  readonly #control: HubControl;
  /** How many matches a stop would cut short now. TCP connections that pass through to another gateway count too. */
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
    this.#timer ??= setInterval(() => this.atRisk() === 0 && this.#resolve(), CHECK_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
  }
}
