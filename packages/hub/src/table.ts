import {
  type ChatLine,
  type Command,
  type Contestant,
  decide,
  type Fleet,
  foldEvent,
  type Match,
  type MatchEvent,
  type MatchView,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  type Redaction,
  type Refusal,
  type Rejection,
  redactView,
  type StartedEvent,
  summarize,
} from "@battleship/core";
import { Deadline } from "@battleship/sockets";
import { type Observable, Subject } from "rxjs";
import type { ObserverAllowances } from "./chat-allowance.ts";
import type { ForfeitReason, Seating, Span, TurnClock } from "./contract.ts";
import type { EventSource } from "./group-commit.ts";
import type { Batch, MatchRecord } from "./journal.ts";
import type { Services } from "./services.ts";

/** A seat, as its table sees it. */
export interface TablePlayer {
  readonly id: string | undefined;
  readonly address: string | undefined;
  readonly entrant: number | undefined;
  readonly isAway: boolean;
  /** Whether it is an entrant who is away because our restart cut its connection. */
  readonly isCutOff: boolean;
  /** Whether its player would most likely not come back to the match after a restart. */
  readonly isAtRisk: boolean;
  /** These events have just been decided. */
  settle(events: readonly MatchEvent[]): void;
  playHeld(): void;
  /** Chat has closed, and the table is about to leave memory. */
  finish(): void;
}

/** A room, as its tables see it. */
export interface TableHost {
  readonly name: string;
  readonly services: Services;
  readonly turnMs: number;
  relay(batch: Batch): void;
  matchEnded(table: Table): void;
  removeTable(table: Table): void;
}

/** A match in play: its state, its two seats and its clock. Its view may be ahead of the journal. */
export class Table implements Match, EventSource {
  view: MatchView;
  readonly fleets: Pair<Fleet | null>;
  /** How many TCP observers are watching. */
  observers = 0;
  observerAllowances: ObserverAllowances | undefined;
  readonly #room: TableHost;
  readonly #events = new Subject<Batch>();
  /** After a restart, a player who had no way back has no seat. */
  readonly #seats: [TablePlayer | undefined, TablePlayer | undefined] = [undefined, undefined];
  /** The `seq` of the last event that is on disk and has been told. */
  #published: number;
  /** The `seq` of the last event that was not chat. */
  #lastPlayed: number;
  /** Times each turn. After the end it times the last seconds of chat. */
  #clock: Deadline;
  #isClosed = false;

  constructor(room: TableHost, { view, fleets }: Match, published: number) {
    this.#room = room;
    this.view = view;
    this.fleets = fleets;
    this.#published = published;
    this.#lastPlayed = view.seq;
    this.#clock = new Deadline(room.turnMs, () => this.#timeOut(), room.services.commits);
  }

  get players(): Pair<Contestant> {
    return this.view.players;
  }

  get room(): string {
    return this.#room.name;
  }

  get addresses(): (string | undefined)[] {
    return this.#seats.map((seat) => seat?.address);
  }

  /** Whether a restart just now would cut the match short. */
  get isAtRisk(): boolean {
    return !this.view.ended && (this.view.aimed !== undefined || this.#seats.some((seat) => seat?.isAtRisk));
  }

  /** New events once they are on disk, one batch for each commit. */
  get events(): Observable<Batch> {
    return this.#events.asObservable();
  }

  /** All that `events` has already given. */
  get past(): Span {
    return { match: this.view.id, after: 0, until: this.#published };
  }

  /** Whether the ending has been published. */
  get isOver(): boolean {
    return this.view.ended !== undefined && this.view.ended.seq <= this.#published;
  }

  /** Whether chat is over too. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  get clock(): TurnClock {
    const { ms, leftMs } = this.#clock;
    return { turnMs: ms, leftMs: this.#hasUntoldPlay ? ms : leftMs };
  }

  seatingOf(player: Player | undefined): Seating {
    const { rules } = this.view;
    const past = this.#published > 0 ? this.past : undefined;
    return { rules, match: this, player, past, isOver: this.isOver, events: this.events };
  }

  seat(player: Player, seat: TablePlayer): void {
    this.#seats[player - 1] = seat;
  }

  entrantAt(player: Player): number | undefined {
    return ofPlayer(this.#seats, player)?.entrant;
  }

  begin(started: StartedEvent): void {
    this.#room.services.commits.addEvents(this, [started]);
    this.#seats[0]?.playHeld();
  }

  /** Every change to a match comes through here. It then fires any shot that was held for the turn that follows. */
  run(command: Command): Refusal<Rejection> | undefined {
    const decided = decide(this, command, Date.now());
    if (!decided.ok) return decided;
    const events = decided.value;
    for (const event of events) foldEvent(this.view, event);
    this.#room.services.commits.addEvents(this, events);
    if (command.type === "chat") return undefined;

    this.#lastPlayed = this.view.seq;
    for (const seat of this.#seats) seat?.settle(events);
    if (this.view.ended) {
      this.#clock.stop();
      this.#clock = new Deadline(this.#room.services.limits.chatAfterEndMs, () => this.#close());
      this.#room.matchEnded(this);
    } else {
      ofPlayer(this.#seats, this.view.turn)?.playHeld();
    }
    return undefined;
  }

  announce(line: ChatLine): void {
    this.run({ type: "chat", ...line });
  }

  forfeit(loser: Player, reason: ForfeitReason, detail: string): void {
    // If both players are gone, neither is called the winner. In a tournament, though, the first to leave loses.
    const isDeserted = this.#seats.every((seat) => seat?.isAway && seat.entrant === undefined);
    if (isDeserted) this.abort("Neither player came back.");
    else if (ofPlayer(this.#seats, loser)?.isCutOff) this.abortAsCutOff(loser);
    else this.run({ type: "end", winner: opponentOf(loser), reason, detail });
  }

  abort(detail: string): void {
    this.run({ type: "end", winner: null, reason: "aborted", detail });
  }

  abortAsCutOff(player: Player): void {
    this.abort(`The gateway restarted, and ${ofPlayer(this.players, player).name} could not resume.`);
  }

  /** Aborts the match unless another process could go on with it. `cause` begins the sentence that says why. */
  abortUnlessResumable(cause: string): void {
    const { aimed, players } = this.view;
    const keyless = players.filter((_, index) => this.#seats[index]?.id === undefined).map(({ name }) => name);
    const keeper = aimed && ofPlayer(players, opponentOf(aimed.player));
    if (keeper) this.abort(`${cause} while a shot was on its way to ${keeper.name}'s server.`);
    else if (keyless.length > 0) this.abort(`${cause}, and ${keyless.join(" and ")} had no key to resume with.`);
  }

  redact(redaction: Redaction): void {
    this.view = redactView(this.view, redaction);
  }

  /** The match goes on at another gateway. This table still publishes what is being committed, and then falls silent. */
  handOver(): void {
    this.#isClosed = true;
    this.#clock.stop();
    this.#room.services.commits.afterCommit(() => this.#events.complete());
  }

  record(): MatchRecord {
    return { room: this.#room.name, fleets: this.fleets, summary: summarize(this.view) };
  }

  publish(batch: Batch): void {
    // A turn begins when its player can know of it, however long the commit took. Chat does not renew it.
    if (this.#hasUntoldPlay && !this.#isClosed) this.#clock.restart();
    this.#published += batch.length;
    this.#events.next(batch);
    this.#room.relay(batch);
  }

  #timeOut(): void {
    // The player has fired, and the next turn begins when that is published.
    if (this.#hasUntoldPlay) return;
    const played = this.#lastPlayed;
    const excuse = this.#room.services.excuse?.();
    if (!excuse) return void this.#forfeitOnTime();
    excuse.then((isExcused) => {
      if (this.#lastPlayed !== played || this.#isClosed) return;
      if (isExcused) this.#clock.restart();
      else this.#forfeitOnTime();
    });
  }

  /** Whether a shot or the ending is still on its way to the disk. */
  get #hasUntoldPlay(): boolean {
    return this.#published < this.#lastPlayed;
  }

  #forfeitOnTime(): void {
    const { aimed, turn } = this.view;
    const seconds = this.#clock.ms / 1000;
    if (aimed) this.forfeit(opponentOf(turn), "timeout", `Its server took no shot within ${seconds} s.`);
    else this.forfeit(turn, "timeout", `No shot within ${seconds} s.`);
  }

  #close(): void {
    // Nobody has heard of the end yet, and chat's last seconds begin when they do.
    if (this.#hasUntoldPlay) return;
    this.#isClosed = true;
    this.#room.services.commits.afterCommit(() => {
      for (const seat of this.#seats) seat?.finish();
      this.#events.complete();
      this.#room.removeTable(this);
    });
  }
}
