/** An amount that may be spent all at once, and that then comes back at a steady rate. */
export class RateBudget {
  readonly #burst: number;
  readonly #aSecond: number;
  #left: number;
  #countedAt = Math.floor(performance.now());

  constructor(burst: number, aSecond: number) {
    this.#burst = burst;
    this.#aSecond = aSecond;
    this.#left = burst;
  }

  get left(): number {
    const now = Math.floor(performance.now());
    this.#left = Math.min(this.#burst, this.#left + ((now - this.#countedAt) * this.#aSecond) / 1000);
    this.#countedAt = now;
    return this.#left;
  }

  get isWhole(): boolean {
    return this.left === this.#burst;
  }

  /** It may go into debt, which is then paid off first. */
  spend(amount: number): void {
    this.#left = this.left - amount;
  }
}
