import type { ChatLine } from "@battleship/core";
import type { ObserverAllowances } from "./chat-allowance.ts";
import type { Occupant } from "./contract.ts";
import type { GroupCommit } from "./group-commit.ts";
import { type Candidate, QueuePairing } from "./pairing.ts";
import type { Table } from "./table.ts";

/** Someone who waits in a room. */
export interface Waiter {
  readonly occupant: Occupant;
  handOver(): void;
  /** Only an observer has this. It is called with the next match that starts in the room. */
  watch?(table: Table): void;
}

/** Those who wait in one room: seats with no opponent yet, and observers of the next match. */
export class Lobby<Seat extends Candidate> {
  readonly queue = new QueuePairing<Seat>();
  observerAllowances: ObserverAllowances | undefined;
  readonly #commits: GroupCommit;
  readonly #waiters = new Set<Waiter>();
  /** Lines that will be sent after the next commit. When someone comes or goes, a new list starts for the new audience. */
  #unheard: ChatLine[] | undefined;

  constructor(commits: GroupCommit) {
    this.#commits = commits;
  }

  get isEmpty(): boolean {
    return this.#waiters.size === 0;
  }

  get observers(): Waiter[] {
    return [...this.#waiters].filter(({ watch }) => watch);
  }

  add(waiter: Waiter): void {
    this.#waiters.add(waiter);
    this.#unheard = undefined;
  }

  remove(waiter: Waiter): void {
    this.#waiters.delete(waiter);
    this.#unheard = undefined;
  }

  /** Chat before a match reaches everyone who waits, and is not kept. Lines that come together leave together. */
  announce(line: ChatLine): void {
    this.#unheard ??= this.#sendSoon([]);
    this.#unheard.push(line);
  }

  sendObserversTo(table: Table): void {
    for (const waiter of this.#waiters) waiter.watch?.(table);
  }

  #sendSoon(lines: ChatLine[]): ChatLine[] {
    const listeners = [...this.#waiters];
    this.#commits.afterCommit(() => {
      if (this.#unheard === lines) this.#unheard = undefined;
      for (const { occupant } of listeners) occupant.overheard?.(lines);
    });
    return lines;
  }
}
