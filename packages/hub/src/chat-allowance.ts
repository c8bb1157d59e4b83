import { type Refusal, refuse } from "@battleship/core";
import type { Limits } from "./limits.ts";

/** How much one voice may still say. Observers share a voice, since anyone can be a thousand of them. */
export class ChatAllowance {
  #bytes = 0;
  /** The time at which the burst is whole again. */
  #restedAt = 0;

  spend(
    text: string,
    { chatBytes, chatBurst, chatASecond }: Limits,
  ): Refusal<"chat-rate" | "chat-allowance"> | undefined {
    const now = Math.floor(performance.now());
    const lineMs = 1000 / chatASecond;
    const restedAt = Math.max(now, this.#restedAt) + lineMs;
    if (restedAt - now > chatBurst * lineMs) {
      return refuse("chat-rate", `chat is limited to a burst of ${chatBurst} lines, then ${chatASecond} a second`);
    }
    // An empty line counts as a byte, so that the number of lines is bounded too.
    const bytes = this.#bytes + Math.max(1, Buffer.byteLength(text));
    if (bytes > chatBytes) return refuse("chat-allowance", `chat is limited to ${chatBytes} bytes a match`);
    this.#restedAt = restedAt;
    this.#bytes = bytes;
    return undefined;
  }
}
