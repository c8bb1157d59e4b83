import { type MatchEvent, summarize } from "@battleship/core";
import { Subject } from "rxjs";
import type { Batch, Journal, SeatChange } from "./journal.ts";
import type { Room } from "./room.ts";
import type { Table } from "./table.ts";

/** Node accepts one connection a turn, so a commit for each turn would be a sync for each such client's shot. */
const GATHER_MS = 2;
const GATHER_TABLES = 32;

export interface Commit {
  readonly seconds: number;
  readonly batches: ReadonlyMap<Table, Batch>;
}

/**
 * Keeps every answer behind the journal. What happens in one turn of the event loop shares one commit, and
 * a small one waits for the next turns while each brings more. Only then do the subjects emit and the waiting answers go out.
 */
export class Ledger {
  /** Emits after each commit. */
  readonly commits = new Subject<Commit>();
  /** Gives the error if a commit fails. Nothing is ever answered after that. */
  readonly failure: Promise<unknown>;
  #fail: (error: unknown) => void = () => {};
  readonly #journal: Journal;
  readonly #onAnswerError: (error: unknown) => void;
  #batches = new Map<Table, MatchEvent[]>();
  #seats: SeatChange[] = [];
  #answers: (() => void)[] = [];
  #hasGrown = false;
  #state: "clean" | "dirty" | "closed" | "failed" = "clean";

  constructor(journal: Journal, onAnswerError: (error: unknown) => void) {
    this.#journal = journal;
    this.#onAnswerError = onAnswerError;
    this.failure = new Promise((resolve) => {
      this.#fail = resolve;
    });
  }

  /** Takes the array over. */
  addEvents(table: Table, events: MatchEvent[]): void {
    const batch = this.#batches.get(table);
    if (batch) batch.push(...events);
    else this.#batches.set(table, events);
    this.#schedule();
  }

  addSeat(change: SeatChange): void {
    this.#seats.push(change);
    this.#schedule();
  }

  /** Runs once all that has happened so far is durable and published. */
  whenDurable(answer: () => void): void {
    if (this.#state === "clean") answer();
    else this.#answers.push(answer);
  }

  /** Makes the last commit, and says whether all commits succeeded. */
  close(): boolean {
    while (this.#state === "dirty") this.#flush();
    if (this.#state === "clean") this.#state = "closed";
    return this.#state === "closed";
  }

  #schedule(): void {
    this.#hasGrown = true;
    if (this.#state !== "clean") return;
    this.#state = "dirty";
    const deadline = performance.now() + GATHER_MS;
    const flushWhenQuiet = (): void => {
      const isSmall = this.#batches.size < GATHER_TABLES;
      if (isSmall && this.#hasGrown && performance.now() < deadline) setImmediate(flushWhenQuiet);
      else this.#flush();
      this.#hasGrown = false;
    };
    setImmediate(flushWhenQuiet);
  }

  #flush(): void {
    if (this.#state !== "dirty") return;
    const [batches, seats, answers] = [this.#batches, this.#seats, this.#answers];
    [this.#batches, this.#seats, this.#answers] = [new Map(), [], []];
    const began = performance.now();
    try {
      this.#commit(batches, seats);
    } catch (error) {
      this.#state = "failed";
      this.#fail(error);
      return;
    }
    this.#state = "clean";
    this.commits.next({ seconds: (performance.now() - began) / 1000, batches });
    publish(batches);
    for (const answer of answers) {
      try {
        answer();
      } catch (error) {
        this.#onAnswerError(error);
      }
    }
  }

  #commit(batches: ReadonlyMap<Table, Batch>, seats: readonly SeatChange[]): void {
    const matches = [];
    for (const [{ room, fleets, view }, batch] of batches) {
      if (batch.some(({ type }) => type === "started" || type === "ended")) {
        matches.push({ room: room.name, fleets, summary: summarize(view) });
      }
    }
    this.#journal.commit({ matches, batches: [...batches.values()], seats });
  }
}

function publish(batches: ReadonlyMap<Table, Batch>): void {
  const byRoom = new Map<Room, Batch[]>();
  for (const [table, batch] of batches) {
    table.publish(batch);
    if (!table.room.events.observed) continue;
    const others = byRoom.get(table.room);
    if (others) others.push(batch);
    else byRoom.set(table.room, [batch]);
  }
  for (const [room, parts] of byRoom) room.events.next(parts.flat());
}
