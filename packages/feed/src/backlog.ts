import type { Batch, Matches, Span } from "@battleship/hub";

/** A frame of history is filled up to about this many characters. */
const FRAME_LENGTH = 32 * 1024;
const MOST_PAGES_A_FRAME = 16;
const BYTES_A_SPAN = 128;

/** The events that a spectator has still to be sent. It keeps only their numbers, so being behind costs little memory. */
export class Backlog {
  readonly #matches: Matches;
  /** The match that is read next is first. */
  readonly #spans = new Map<string, { -readonly [Key in keyof Span]: Span[Key] }>();

  constructor(matches: Matches, past: readonly Span[]) {
    this.#matches = matches;
    for (const span of past) this.#spans.set(span.match, { ...span });
  }

  get isEmpty(): boolean {
    return this.#spans.size === 0;
  }

  /** About the memory that it takes. */
  get bytes(): number {
    return this.#spans.size * BYTES_A_SPAN;
  }

  add(batch: Batch): void {
    for (const { match, seq } of batch) {
      const span = this.#spans.get(match);
      if (span) span.until = seq;
      else this.#spans.set(match, { match, after: seq - 1, until: seq });
    }
  }

  /** Takes the next events out, as a JSON array, if any are still kept. A long match takes turns with the others. */
  async take(): Promise<string | undefined> {
    const pieces: string[] = [];
    let length = 0;
    for (const span of this.#spans.values()) {
      const page = await this.#matches.firstPage(span);
      const last = page.at(-1);
      this.#spans.delete(span.match);
      if (!last) continue;
      span.after = last.seq;
      if (span.after < span.until) this.#spans.set(span.match, span);
      const piece = JSON.stringify(page).slice(1, -1);
      length += piece.length;
      if (pieces.push(piece) >= MOST_PAGES_A_FRAME || length >= FRAME_LENGTH) break;
    }
    return pieces.length > 0 ? `[${pieces.join()}]` : undefined;
  }
}
