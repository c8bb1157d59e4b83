import { type ChatLine, type Refusal, refuse } from "@battleship/core";
import { isLoopback } from "@battleship/sockets";
import type { Allowances } from "./chat-allowance.ts";
import type { ChatRefusal, EntryRefusal, SeatRequest } from "./contract.ts";
import type { Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { RateBudget } from "./rate-budget.ts";

// Roughly the bytes that the journal stores for each of these, not counting users' own text.
const SEAT_BYTES = 1024;
const SHOT_BYTES = 20;
const LINE_BYTES = 80;
/** A seat's name and room stand in its own record, in its match's record and index, and in the first event. */
const COPIES_OF_A_NAME = 4;
/**
 * A whole class may share one address. Each speaker's first lines are therefore paid from the address's large budget
 * for play, so that one student who uses up its budget for chat does not silence the rest.
 */
const FIRST_CHAT_BYTES = 4096;

export const DISK_FULL = refuse(
  "disk-full",
  "the gateway's disk is nearly full, so only the matches in play can go on",
);

interface Account {
  seats: number;
  readonly play: RateBudget;
  readonly chat: RateBudget;
}

function storedBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** Decides whether there is room for one more seat or chat line: at its address, and on the disk. */
export class Quotas {
  readonly #limits: Limits;
  readonly #journal: Pick<Journal, "isNearlyFull">;
  readonly #accounts = new Map<string, Account>();
  #sweepAt = 1000;

  constructor(limits: Limits, journal: Pick<Journal, "isNearlyFull">) {
    this.#limits = limits;
    this.#journal = journal;
  }

  /** An entrant's new seat replaces its earlier one, so the limit on the number of seats does not apply to it. */
  checkSeat(address: string | undefined, isEntrant: boolean): Refusal<EntryRefusal> | undefined {
    if (this.#journal.isNearlyFull()) return DISK_FULL;
    const account = this.#playAccount(address);
    const { seatsAnAddress } = this.#limits;
    if (account && !isEntrant && account.seats >= seatsAnAddress) {
      return refuse("too-many-seats", `one address may hold ${seatsAnAddress} seats; give one up first`);
    }
    if (!account || account.play.left > 0) return undefined;
    return refuse("address-budget", "this address has stored too many matches in a short time; try again in a minute");
  }

  addSeat({ address, room, name, group, notes }: SeatRequest): void {
    const account = this.#playAccount(address);
    if (!account) return;
    account.seats++;
    account.play.spend(SEAT_BYTES + COPIES_OF_A_NAME * storedBytes([room, name]) + storedBytes([group, notes]));
  }

  /** A match in play is never cut short, so its shots are counted when it is over. */
  removeSeat(address: string | undefined, shots: number): void {
    const account = this.#playAccount(address);
    if (!account) return;
    account.seats--;
    account.play.spend(SHOT_BYTES * shots);
  }

  spendOnChat(address: string | undefined, line: ChatLine, allowances: Allowances): Refusal<ChatRefusal> | undefined {
    const bytes = LINE_BYTES + storedBytes(line);
    for (const allowance of allowances) {
      const refusal = allowance.check(bytes);
      if (refusal) return refusal;
    }
    if (this.#journal.isNearlyFull()) return DISK_FULL;
    const account = this.#account(address ?? "");
    const budget = allowances[0].spentBytes + bytes <= FIRST_CHAT_BYTES ? account.play : account.chat;
    if (budget.left < bytes) {
      return refuse("address-budget", "this address has sent too much chat in a short time; try again in a minute");
    }
    budget.spend(bytes);
    for (const allowance of allowances) allowance.spend(bytes);
    return undefined;
  }

  /** The gateway's own machine may play as much as it likes, and so may the house bots, which have no address. */
  #playAccount(address: string | undefined): Account | undefined {
    return address === undefined || isLoopback(address) ? undefined : this.#account(address);
  }

  #account(address: string): Account {
    const known = this.#accounts.get(address);
    if (known) return known;
    if (this.#accounts.size >= this.#sweepAt) this.#forgetRested();
    const { addressPlayBytes, addressPlayBytesASecond, addressChatBytes, addressChatBytesASecond } = this.#limits;
    const play = new RateBudget(addressPlayBytes, addressPlayBytesASecond);
    const account = { seats: 0, play, chat: new RateBudget(addressChatBytes, addressChatBytesASecond) };
    this.#accounts.set(address, account);
    return account;
  }

  #forgetRested(): void {
    for (const [address, { seats, play, chat }] of this.#accounts) {
      if (seats === 0 && play.isWhole && chat.isWhole) this.#accounts.delete(address);
    }
    this.#sweepAt = 1000 + 2 * this.#accounts.size;
  }
}
