import type { News, Venue } from "@battleship/sessions";
import { warn } from "./terminal/text.ts";

const LONG_WAIT_MS = 2000;

/** Explains why nothing is happening, the first time that a command has to wait long for an opponent. */
export class WaitingHint {
  readonly #advice: string;
  #hasHinted = false;

  constructor({ entry, room }: Pick<Venue, "entry" | "room">) {
    const where = room ? ` in the room "${room}", where capitals count` : "";
    this.#advice =
      entry === undefined ? `${where}; on a gateway, --vs density brings one at once` : " whom you still owe a match";
  }

  /** Plays one match. `play` must pass its news to `onNews`, which shows when the wait is over. */
  async during<End>(play: (onNews: (news: News) => void) => Promise<End>): Promise<End> {
    const timer = setTimeout(() => {
      if (!this.#hasHinted) warn(`waiting for an opponent${this.#advice}`);
      this.#hasHinted = true;
    }, LONG_WAIT_MS);
    return play((news) => news.type === "lobby" || clearTimeout(timer)).finally(() => clearTimeout(timer));
  }
}
