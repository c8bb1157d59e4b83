import { type Refusal, refuse } from "@battleship/core";
import type { Limits } from "./limits.ts";
import { RateBudget } from "./rate-budget.ts";

/** How much one voice may still say in one match, or while it waits for one. */
export class ChatAllowance {
  #spentBytes = 0;
  readonly #limits: Limits;
  readonly #voices: number;
  readonly #lines: RateBudget;

  constructor(limits: Limits, voices = 1) {
    this.#limits = limits;
    this.#voices = voices;
    this.#lines = new RateBudget(voices * limits.chatBurst, voices * limits.chatASecond);
  }

  get spentBytes(): number {
    return this.#spentBytes;
  }

  check(bytes: number): Refusal<"chat-rate" | "chat-allowance"> | undefined {
    const { chatBytes, chatBurst, chatASecond } = this.#limits;
    if (this.#lines.left < 1) {
      return refuse("chat-rate", `chat is limited to a burst of ${chatBurst} lines, then ${chatASecond} a second`);
    }
    if (this.#spentBytes + bytes <= this.#voices * chatBytes) return undefined;
    return refuse("chat-allowance", `chat is limited to ${chatBytes} bytes a match, as it is stored`);
  }

  spend(bytes: number): void {
    this.#lines.spend(1);
    this.#spentBytes += bytes;
  }
}

/** The allowances that one line is counted against. The first is the speaker's own. */
export type Allowances = readonly [ChatAllowance, ...ChatAllowance[]];

/**
 * Anyone can be a thousand observers, so those of one address are one voice. All observers together are two voices:
 * a match's chat stays bounded, and no one address can silence the others.
 */
export class ObserverAllowances {
  readonly #limits: Limits;
  readonly #together: ChatAllowance;
  readonly #byAddress = new Map<string | undefined, ChatAllowance>();

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#together = new ChatAllowance(limits, 2);
  }

  of(address: string | undefined): Allowances {
    const own = this.#byAddress.get(address) ?? new ChatAllowance(this.#limits);
    this.#byAddress.set(address, own);
    return [own, this.#together];
  }
}
