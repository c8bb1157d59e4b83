import type { Contestant, MatchEvent, Pair } from "@battleship/core";
import { type Observable, Subject } from "rxjs";
import type { Batch, Changes, Edit, Journal, MatchRecord, SeatChange } from "./journal.ts";

/**
 * A commit of fewer than `GATHER_MATCHES` waits up to this long while more keeps coming. Node accepts only one new
 * connection in each turn of its event loop, so clients that connect for every shot would otherwise cost a sync each.
 */
const GATHER_MS = 2;
const GATHER_MATCHES = 32;
/** After this long, a commit counts as stuck and the health check says so. */
const STUCK_MS = 2000;
/** The time of a commit that takes longer than this is given back to the players' clocks. */
const SLOW_MS = 250;

/** A match in play, as far as a commit has to know it. */
export interface EventSource {
  readonly players: Pair<Contestant>;
  /** Where each player connected from. */
  readonly addresses: readonly (string | undefined)[];
  record(): MatchRecord;
  publish(batch: Batch): void;
}

export interface Commit {
  readonly seconds: number;
  readonly batches: ReadonlyMap<Pick<EventSource, "players" | "addresses">, Batch>;
}

/** What will share one commit, and what is to be told once that is done. */
class Group {
  readonly batches = new Map<EventSource, MatchEvent[]>();
  readonly seats = new Map<string, SeatChange>();
  readonly edits: Edit[] = [];
  /** What to do after the commit, in order: publish a match's new events, or call a function. */
  readonly steps: (EventSource | (() => void))[] = [];

  get hasChanges(): boolean {
    return this.batches.size + this.seats.size + this.edits.length > 0;
  }

  changes(): Changes {
    const matches: MatchRecord[] = [];
    for (const [source, batch] of this.batches) {
      if (batch.some(({ type }) => type === "started" || type === "ended")) matches.push(source.record());
    }
    return { matches, batches: [...this.batches.values()], seats: [...this.seats.values()], edits: this.edits };
  }
}

/**
 * Makes sure that nobody hears of anything before it is on disk. All that happens in one turn of the event loop, or
 * while the previous commit is being written, shares one commit. Players and spectators are told when that is done.
 */
export class GroupCommit {
  readonly #commits = new Subject<Commit>();
  readonly commits: Observable<Commit> = this.#commits.asObservable();
  /** Gives the error if a commit fails. Nothing is ever told after that. */
  readonly failure: Promise<unknown>;
  #fail: (error: unknown) => void = () => {};
  readonly #journal: Journal;
  readonly #onStepError: (error: unknown) => void;
  #state: "idle" | "gathering" | "committing" | "closed" = "idle";
  #group = new Group();
  #hasGrown = false;
  #since = 0;
  #isInFlight = false;
  #heldUpMs = 0;
  #latestSize = 0;

  constructor(journal: Journal, onStepError: (error: unknown) => void) {
    this.#journal = journal;
    this.#onStepError = onStepError;
    this.failure = new Promise((resolve) => {
      this.#fail = resolve;
    });
  }

  /** How many matches were in the commit that is being told, or was told last. */
  get latestSize(): number {
    return this.#latestSize;
  }

  get isStuck(): boolean {
    return this.#inFlightMs > STUCK_MS;
  }

  /** All the time so far that has been spent waiting for slow commits. */
  get heldUpMs(): number {
    const ms = this.#inFlightMs;
    return this.#heldUpMs + (ms > SLOW_MS ? Math.round(ms) : 0);
  }

  get #inFlightMs(): number {
    return this.#isInFlight ? performance.now() - this.#since : 0;
  }

  /** The array is kept and may be added to, so the caller must not use it again. */
  addEvents(source: EventSource, events: MatchEvent[]): void {
    const { batches, steps } = this.#group;
    const batch = batches.get(source);
    if (batch) {
      batch.push(...events);
    } else {
      batches.set(source, events);
      steps.push(source);
    }
    this.#hasGrown = true;
    this.#schedule();
  }

  addSeat(change: SeatChange): void {
    this.#group.seats.set(change.id, change);
    this.#hasGrown = true;
    this.#schedule();
  }

  addEdit(edit: Edit): void {
    this.#group.edits.push(edit);
    this.#schedule();
  }

  /** Runs once all that has happened so far is on disk and told, and never before this returns. */
  afterCommit(step: () => void): void {
    this.#group.steps.push(step);
    this.#schedule();
  }

  /** Gives the value once all that has happened so far is on disk. */
  whenDurable<Value>(value: Value): Promise<Value> {
    return new Promise((resolve) => this.afterCommit(() => resolve(value)));
  }

  /** Makes a last commit of what has happened so far, and says whether all commits succeeded. */
  close(): Promise<boolean> {
    const closed = new Promise<boolean>((resolve) =>
      this.afterCommit(() => {
        this.#state = "closed";
        resolve(true);
      }),
    );
    return Promise.race([closed, this.failure.then(() => false)]);
  }

  #schedule(): void {
    if (this.#state !== "idle") return;
    this.#state = "gathering";
    this.#since = performance.now();
    setImmediate(this.#gather);
  }

  /** A small commit waits for the next turns of the event loop while each brings more. */
  readonly #gather = (): void => {
    const isSmall = this.#group.batches.size < GATHER_MATCHES;
    const mayGrow = this.#hasGrown && isSmall && performance.now() - this.#since < GATHER_MS;
    this.#hasGrown = false;
    if (mayGrow) setImmediate(this.#gather);
    else this.#commit();
  };

  async #commit(): Promise<void> {
    const group = this.#group;
    this.#group = new Group();
    this.#state = "committing";
    if (group.hasChanges || !this.#journal.isCurrent()) {
      this.#since = performance.now();
      this.#isInFlight = true;
      try {
        await this.#journal.commit(group.changes());
      } catch (error) {
        this.#state = "closed";
        this.#isInFlight = false;
        return this.#fail(error);
      }
      const seconds = this.#inFlightMs / 1000;
      this.#heldUpMs = this.heldUpMs;
      this.#isInFlight = false;
      this.#commits.next({ seconds, batches: group.batches });
    }
    this.#tell(group);
    if (this.#state !== "committing") return;
    this.#state = "idle";
    if (this.#group.hasChanges || this.#group.steps.length > 0) this.#schedule();
  }

  #tell({ steps, batches }: Group): void {
    this.#latestSize = batches.size;
    for (const step of steps) {
      try {
        if (typeof step === "function") step();
        else step.publish(batches.get(step) ?? []);
      } catch (error) {
        this.#onStepError(error);
      }
    }
  }
}
