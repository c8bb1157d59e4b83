/** Shares a few places on the screen among many matches. A match keeps its place until it is `released`. */
export class Slots {
  readonly #shown: (string | undefined)[];
  readonly #released = new Set<string>();
  /** The matches that have been on the screen, the one longest ago first. */
  readonly #seen = new Set<string>();

  constructor(size: number) {
    this.#shown = Array.from({ length: size }, () => undefined);
  }

  /** A released match may be replaced by another, because its result has been seen or nothing is happening in it. */
  setReleased(match: string, isReleased: boolean): void {
    if (isReleased) this.#released.add(match);
    else this.#released.delete(match);
  }

  /** Fills the free places, first with live matches and then with results that have not been shown. */
  fill(live: readonly string[], ended: readonly string[]): string[] {
    const isLive = new Set(live);
    for (const match of this.#seen) if (!isLive.has(match) && !ended.includes(match)) this.#seen.delete(match);
    const isOff = (match: string): boolean => !this.#shown.includes(match);
    const isNew = (match: string): boolean => !this.#seen.has(match) && isOff(match);
    const waiting = [...live.filter(isNew), ...[...this.#seen].filter((match) => isLive.has(match) && isOff(match))];
    const results = ended.filter((match) => isNew(match) && !isLive.has(match));
    for (const [slot, match] of this.#shown.entries()) {
      if (match && !this.#released.has(match)) continue;
      const next = waiting.shift() ?? (match && isLive.has(match) ? undefined : results.shift());
      if (!next) continue;
      if (match) this.#released.delete(match);
      this.#shown[slot] = next;
      this.#seen.delete(next);
      this.#seen.add(next);
    }
    return this.#shown.filter((match) => match !== undefined);
  }
}
