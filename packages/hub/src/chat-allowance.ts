import { type Refusal, refuse } from "@battleship/core";
import type { Limits } from "./limits.ts";
import { RateBudget } from "./rate-budget.ts";

/** How much one speaker may still say in one match, or while it waits for one. `speakers` multiplies the limits. */
export class ChatAllowance {
  #spentBytes = 0;
  readonly #limits: Limits;
  readonly #speakers: number;
  readonly #lines: RateBudget;

  constructor(limits: Limits, speakers = 1) {
    this.#limits = limits;
    this.#speakers = speakers;
    this.#lines = new RateBudget(speakers * limits.chatBurst, speakers * limits.chatASecond);
  }

  get spentBytes(): number {
    return this.#spentBytes;
  }

  check(bytes: number): Refusal<"chat-rate" | "chat-allowance"> | undefined {
    const { chatBytes, chatBurst, chatASecond } = this.#limits;
    if (this.#lines.left < 1) {
      return refuse("chat-rate", `chat is limited to a burst of ${chatBurst} lines, then ${chatASecond} a second`);
    }
    if (this.#spentBytes + bytes <= this.#speakers * chatBytes) return undefined;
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
 * One person can open a thousand observers, so all observers at one address count as one speaker. Together, observers
 * may say as much as two speakers. So a match's chat stays bounded, and no single address can use all of it up.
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
