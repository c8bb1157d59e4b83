import type { ChatLine } from "@battleship/core";
import { notice } from "./news.ts";
import type { ServerMessage } from "./wire/index.ts";

/** In characters. More is counted and not kept. */
const MOST_KEPT = 256 * 1024;
/** What a line counts for beside its text, so that the number of lines is bounded too. */
const LINE_COST = 16;

/** Chat for a player who has not placed yet. A `broadcast` before the `ok` would kill the course's client. */
export class EarlyChat {
  readonly #lines: ChatLine[] = [];
  #size = 0;

  add(lines: readonly ChatLine[]): void {
    for (const line of lines) {
      this.#size += LINE_COST + line.from.length + line.text.length;
      if (this.#size > MOST_KEPT) return;
      this.#lines.push(line);
    }
  }

  messages(): ServerMessage[] {
    const lost =
      this.#size > MOST_KEPT ? [notice("There was more chat before you placed your ships than is kept.")] : [];
    return [...this.#lines.map((line) => ({ tag: "broadcast", ...line }) as const), ...lost];
  }
}
