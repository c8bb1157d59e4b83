/**
 * What the user types, for one reader after another. A match can end while its reader waits for a line. That line then
 * goes to the reader of the next match, and the old reader never hears again.
 */
export class TypedLines {
  readonly #lines: AsyncIterator<string>;
  #pending: Promise<IteratorResult<string>> | undefined;
  #asks = 0;

  constructor(lines: AsyncIterable<string>) {
    this.#lines = lines[Symbol.asyncIterator]();
  }

  /** Gives nothing at the end of the input. */
  next(): Promise<string | undefined> {
    const ask = ++this.#asks;
    this.#pending ??= this.#lines.next();
    const pending = this.#pending;
    return new Promise((resolve, reject) => {
      pending.then(({ done, value }) => {
        if (ask !== this.#asks) return;
        this.#pending = undefined;
        resolve(done ? undefined : value);
      }, reject);
    });
  }
}
