import {
  accept,
  type Cell,
  checkFleet,
  checkLive,
  checkTarget,
  type Fleet,
  type LandedEvent,
  type MatchEvent,
  makeBoard,
  mayFire,
  opponentOf,
  type Player,
  type Protocol,
  type Refusal,
  type Rejection,
  type Result,
  refuse,
  targetOf,
} from "@battleship/core";
import { Guest } from "./guest.ts";
import type { Hub } from "./hub.ts";
import type { SeatChange } from "./journal.ts";
import { shared } from "./placements.ts";
import type { Room } from "./room.ts";
import type { Table } from "./table.ts";

export interface SeatRequest {
  readonly room: string;
  readonly name: string;
  readonly protocol: Protocol;
  /** The hash of a secret that opens the seat again. A seat with none dies with the process. */
  readonly id?: string | undefined;
  readonly address?: string | undefined;
  readonly vs?: string | undefined;
  readonly notes?: unknown;
}

export type ShotRefusal = Rejection | "already-held" | "no-opponent" | "withdrawn" | "stopping";
export type ShotAnswer = Result<LandedEvent, ShotRefusal>;

/** A shot that a player wants fired, now or when the turn comes. */
export interface Order {
  readonly cell: Cell;
  /** Whether a repeated or off-board shot uses up the turn or is refused. */
  readonly ifBad: "waste" | "refuse";
  /** Called at most once, and only when the journal has all that it tells. */
  answer?(answer: ShotAnswer): void;
}

/**
 * One player's place in a room, and then at a table. It ends in one of three ways: its adapter gives it up
 * (`leave`), the hub takes it away and tells the adapter (`dismiss`), or it moves to disk after its match (`retire`).
 */
export class Seat extends Guest {
  readonly id: string | undefined;
  readonly protocol: Protocol;
  readonly address: string | undefined;
  readonly vs: string | undefined;
  readonly arrival: number;
  notes: unknown;
  /** The number that its protocol gave it before there was an opponent. */
  told: Player | undefined;
  /** Undefined until placed; null if the player keeps it. */
  fleet: Fleet | null | undefined;
  isAway = false;
  #held: Order | undefined;
  /** An order whose shot is on its way to a remote board. */
  #flying: Order | undefined;
  /** For a held shot with no opponent, and in a match for a return: never both at once. */
  #clock: NodeJS.Timeout | undefined;

  constructor(hub: Hub, room: Room, request: SeatRequest, arrival: number) {
    super(hub, room, request.name);
    this.id = request.id;
    this.protocol = request.protocol;
    this.address = request.address;
    this.vs = request.vs ?? room.vs;
    this.notes = request.notes;
    this.arrival = arrival;
  }

  override get role(): "player" {
    return "player";
  }

  override get seeksOpponent(): boolean {
    return this.vs === undefined;
  }

  get isHolding(): boolean {
    return this.#held !== undefined;
  }

  get isRegistered(): boolean {
    return this.hub.seats.has(this);
  }

  /** Makes the seat ready. With null, its adapter reports the result of each shot at it. */
  place(fleet: Fleet | null): Refusal | undefined {
    const refusal = fleet && checkFleet(this.room.rules, fleet);
    if (refusal) return refusal;
    this.fleet = fleet?.map(shared) ?? null;
    this.hub.ready(this);
    if (!this.table) this.save();
    return undefined;
  }

  sitAt(table: Table, player: Player): void {
    this.#stopClock();
    this.table = table;
    this.player = player;
  }

  /** Fires on this player's turn. Gives true if the shot has to be held until then. */
  fire(order: Order): boolean {
    const refusal = this.#check(order);
    if (refusal) {
      this.#answer(order, refusal);
      return false;
    }
    this.#held = order;
    if (this.table) {
      this.playHeld();
      return this.#held === order;
    }
    // An order that nobody waits on can wait for ever, and could not be told that it was dropped.
    if (!order.answer) return true;
    const { turnMs } = this.hub.limits;
    const message = `no opponent came within ${turnMs / 1000} s; the shot was not fired, so send it again`;
    this.#startClock(turnMs, () => this.dropHeld(refuse("no-opponent", message)));
    return true;
  }

  /** Takes a shot back if it is still held. */
  withdraw(order: Order): void {
    if (this.#held !== order) return;
    this.dropHeld(refuse("withdrawn", "the client hung up before its turn, so the shot was not fired"));
  }

  dropHeld(refusal: Refusal<ShotRefusal>): void {
    const order = this.#held;
    this.#held = undefined;
    if (order && !this.table) this.#stopClock();
    if (order) this.#answer(order, refusal);
  }

  playHeld(): void {
    const { table, player } = this;
    const order = this.#held;
    if (!order || !table || !player || !mayFire(table.view, player)) return;
    this.#held = undefined;
    this.#flying = order;
    const refusal = table.run({ type: "fire", player, cell: order.cell });
    if (!refusal) return;
    this.#flying = undefined;
    if (order.ifBad === "waste") table.run({ type: "waste", player, cell: order.cell });
    else this.#answer(order, refusal);
  }

  /** Answers the order that these events settle, if they do. */
  settle(events: readonly MatchEvent[]): void {
    const [first] = events;
    const over = this.table && checkLive(this.table.view);
    const landed = first?.type === "shot" && first.result !== "wasted" && first.player === this.player;
    const answer = landed ? accept(first) : over;
    if (this.#flying && answer) {
      this.#answer(this.#flying, answer);
      this.#flying = undefined;
    }
    if (over) this.dropHeld(over);
  }

  /** The player's connection is gone, but may come back within the resume time. */
  stepAway(): void {
    const { resumeMs } = this.hub.limits;
    this.isAway = true;
    this.#held = undefined;
    this.#startClock(resumeMs, () => this.leave("disconnected", `No return within ${resumeMs / 1000} s.`));
  }

  comeBack(): void {
    this.isAway = false;
    this.#held = undefined;
    this.#stopClock();
  }

  forfeit(reason: "resigned" | "disconnected" | "timeout" | "foul", detail: string): void {
    if (!this.table || !this.player) return;
    const winner = opponentOf(this.player);
    // With both players gone, as after a restart, there is nobody to call the winner.
    if (this.isAway && this.table.seatOf(winner)?.isAway) this.table.abort("Neither player came back.");
    else this.table.run({ type: "end", winner, reason, detail });
  }

  /** Gives the seat up for good, and with it any live match. */
  leave(reason: "resigned" | "disconnected" = "resigned", detail = ""): void {
    this.forfeit(reason, detail);
    this.dropHeld(refuse("withdrawn", "the seat was given up, so the shot was not fired"));
    this.#release("gone");
  }

  dismiss(cause: string): void {
    const { occupant } = this;
    this.leave("disconnected");
    occupant.dismissed?.(cause);
  }

  /** Leaves memory after the match. `recallSeat` can still read it from the journal. */
  retire(): void {
    this.#release("retired");
  }

  save(state: SeatChange["state"] = "active"): void {
    const { id, name, protocol, address, told, fleet, notes, player } = this;
    if (id === undefined || fleet === undefined) return;
    const [room, match] = [this.room.name, this.table?.view.id];
    this.hub.ledger.addSeat({
      state,
      record: { id, room, name, protocol, address, told, fleet, notes, match, player },
    });
  }

  #release(state: SeatChange["state"]): void {
    this.#stopClock();
    if (!this.hub.seats.remove(this)) return;
    this.leaveLobby();
    this.save(state);
  }

  #check({ cell, ifBad }: Order): Refusal<ShotRefusal> | undefined {
    const { table, player, room } = this;
    const over = table && checkLive(table.view);
    if (over) return over;
    if (!table && !this.isRegistered) return refuse("withdrawn", "the seat was given up");
    if (ifBad === "refuse") {
      const bad = checkTarget(table && player ? targetOf(table.view, player) : makeBoard(room.rules), cell);
      if (bad) return bad;
    }
    return this.#held && refuse("already-held", "another shot is already waiting for this player's turn");
  }

  #answer(order: Order, answer: ShotAnswer): void {
    if (order.answer) this.hub.ledger.whenDurable(() => order.answer?.(answer));
  }

  #startClock(ms: number, onExpiry: () => void): void {
    this.#stopClock();
    this.#clock = setTimeout(onExpiry, ms).unref();
  }

  #stopClock(): void {
    clearTimeout(this.#clock);
    this.#clock = undefined;
  }
}
