import {
  checkFleet,
  copyView,
  type Fleet,
  isSameFleet,
  type MatchEvent,
  type Outcome,
  type Player,
  type Protocol,
  type Refusal,
  type Rules,
  refuse,
  shotsFired,
} from "@battleship/core";
import { Deadline } from "@battleship/sockets";
import { EMPTY } from "rxjs";
import { type Allowances, ChatAllowance } from "./chat-allowance.ts";
import type { ForfeitReason, Occupant, Order, Seat, SeatRequest, SeatView } from "./face.ts";
import { readView } from "./history.ts";
import type { Waiter } from "./lobby.ts";
import { Orders } from "./orders.ts";
import { shared } from "./placements.ts";
import type { Entrant } from "./room.ts";
import { RoomGuest, type Venue } from "./room-guest.ts";
import { isAtTable, isInPlay, isInRoom, isUnfinished, mayFollow, type Phase, type Released } from "./seat-phase.ts";
import type { Services } from "./services.ts";
import type { Table, TablePlayer } from "./table.ts";

/** The hub, as its seats see it. */
export interface SeatHost extends Services {
  /** Notes a new seat, and gives its place in the order of arrival. */
  register(seat: RoomSeat): number;
  unregister(seat: RoomSeat): void;
}

/** What a seat is made from: a new player's request, or a record out of the journal. */
export interface SeatOrigin extends SeatRequest {
  readonly rules: Rules;
  readonly fleet?: Fleet | null;
}

const GIVEN_UP = refuse("withdrawn", "the seat was given up, so the shot was not fired");
const HUNG_UP = refuse("withdrawn", "the client hung up before its turn, so the shot was not fired");
const STOPPING = refuse("stopping", "the gateway is stopping; the shot was not fired, so send it again later");

/** One player's place, from a room to a table to the journal. `seat-phase.ts` has the phases and what holds in them. */
export class RoomSeat extends RoomGuest<SeatHost> implements Seat, Entrant, TablePlayer, Waiter {
  readonly id: string | undefined;
  readonly protocol: Protocol;
  readonly rules: Rules;
  readonly group: string | undefined;
  readonly told: Player | undefined;
  readonly arrival: number;
  readonly #room: string;
  readonly #orders: Orders;
  #phase: Phase;
  #fleet: Fleet | null;
  #notes: unknown;
  #allowance: ChatAllowance | undefined;
  /** Runs from `stepAway` to `comeBack`, also past the end of the match, whose result the player may come for. */
  #returnClock: Deadline | undefined;

  constructor(host: SeatHost, origin: SeatOrigin, phase: Phase) {
    super(host, origin);
    this.id = origin.id;
    this.protocol = origin.protocol;
    this.rules = origin.rules;
    this.group = origin.group;
    this.#room = origin.room;
    this.#orders = new Orders(host);
    this.#phase = phase;
    this.#fleet = origin.fleet ?? null;
    this.#notes = origin.notes;
    this.arrival = host.register(this);
    const likelyNumber = isInRoom(phase) ? phase.pairing.enter() : undefined;
    this.told = origin.told === "next" ? likelyNumber : origin.told;
    if (isInRoom(phase)) phase.room.lobby.add(this);
    if (isAtTable(phase)) phase.table.seat(phase.player, this);
    if (isUnfinished(phase)) host.quotas.addSeat(origin);
  }

  get phase(): Phase["name"] {
    return this.#phase.name;
  }

  get fleet(): Fleet | null {
    return this.#fleet;
  }

  get notes(): unknown {
    return this.#notes;
  }

  get hasMatch(): boolean {
    return isAtTable(this.#phase) || this.#phase.name === "finished";
  }

  get isAway(): boolean {
    return this.#phase.name === "away";
  }

  get isHolding(): boolean {
    return this.#orders.held !== undefined;
  }

  place(fleet: Fleet | null): Refusal<"bad-fleet"> | undefined {
    const phase = this.#phase;
    const refusal = fleet && checkFleet(this.rules, fleet);
    if (refusal || phase.name !== "placing") return refusal ?? undefined;
    this.#fleet = fleet?.map(shared) ?? null;
    this.#enter({ ...phase, name: "waiting" });
    this.#save();
    this.notify((occupant) => occupant.placed?.());
    return undefined;
  }

  setPresent(isPresent: boolean): void {
    const phase = this.#phase;
    if (phase.name !== "waiting") return;
    const pair = phase.pairing.consider(this, isPresent);
    if (pair) phase.room.start(pair);
  }

  keepNotes(notes: unknown): void {
    this.#notes = notes;
    if (this.#phase.name === "waiting" || this.hasMatch) this.#save();
  }

  sitAt(table: Table, player: Player): void {
    this.#enter({ name: "playing", table, player });
    this.#orders.stopWaitingForOpponent();
    this.#allowance = undefined;
    table.seat(player, this);
    this.#save();
    this.showMatch();
  }

  /** Tells the occupant of the match that this seat is in, if it is in one. */
  showMatch(): void {
    const phase = this.#phase;
    if (isAtTable(phase)) {
      this.notify((occupant) => occupant.seated?.(phase.table.seatingOf(phase.player)));
    } else if (phase.name === "finished") {
      const { match, players, player } = phase;
      const past = { match, after: 0, until: Number.POSITIVE_INFINITY };
      this.notify((occupant) =>
        occupant.seated?.({ rules: this.rules, players, player, past, isOver: true, events: EMPTY }),
      );
    }
  }

  fire(order: Order): boolean {
    this.#orders.take(order, this.#phase);
    return this.#orders.held === order;
  }

  withdraw(order: Order): void {
    if (this.#orders.held === order) this.#orders.dropHeld(HUNG_UP, this.#phase);
  }

  playHeld(): void {
    if (isInPlay(this.#phase)) this.#orders.playHeld(this.#phase);
  }

  report(claim: Outcome): void {
    const phase = this.#phase;
    if (isInPlay(phase) && phase.table.view.turn !== phase.player) phase.table.run({ type: "report", claim });
  }

  settle(events: readonly MatchEvent[]): void {
    const phase = this.#phase;
    if (!isInPlay(phase)) return;
    this.#orders.settle(events, phase);
    if (phase.table.view.ended) this.#enter({ ...phase, name: "ended" });
  }

  async read(): Promise<SeatView> {
    const { name, protocol, notes, fleet, isHolding } = this;
    const [phase, own] = [this.#phase, { name, protocol, notes, fleet, isHolding }];
    if (phase.name === "finished") {
      return { ...own, match: { view: await readView(this.host.journal, phase.match), player: phase.player } };
    }
    const match = isAtTable(phase) ? { view: copyView(phase.table.view), player: phase.player } : undefined;
    return this.host.commits.whenDurable({ ...own, match, clock: isInPlay(phase) ? phase.table.clock : undefined });
  }

  forfeit(reason: ForfeitReason, detail = ""): Promise<boolean> {
    return this.host.commits.whenDurable(this.#forfeit(reason, detail));
  }

  abort(detail: string): void {
    if (isInPlay(this.#phase)) this.#phase.table.abort(detail);
  }

  stepAway(): void {
    if (!this.hasMatch) {
      this.#release("left");
      return;
    }
    if (this.#phase.name === "playing") this.#enter({ ...this.#phase, name: "away" });
    const { resumeMs } = this.host.limits;
    this.#orders.dropHeld(HUNG_UP, this.#phase);
    this.#returnClock ??= new Deadline(resumeMs, () =>
      this.leave("disconnected", `No return within ${resumeMs / 1000} s.`),
    );
  }

  comeBack(fleet: Fleet, occupant: Occupant): "resumed" | "other-fleet" | "match-over" {
    const isSameGame = this.hasMatch && this.#fleet !== null && isSameFleet(this.#fleet, fleet);
    if (!isSameGame) return isInPlay(this.#phase) ? "other-fleet" : "match-over";
    if (this.#phase.name === "away") this.#enter({ ...this.#phase, name: "playing" });
    this.#orders.dropHeld(HUNG_UP, this.#phase);
    this.#stopReturnClock();
    this.occupant = occupant;
    this.notify(() => occupant.placed?.());
    this.showMatch();
    return "resumed";
  }

  finish(): void {
    const phase = this.#phase;
    if (phase.name !== "ended") return;
    const { id: match, players } = phase.table.view;
    this.#enter({ name: "finished", match, players, player: phase.player });
  }

  leave(reason: "resigned" | "disconnected" = "resigned", detail = ""): Promise<void> {
    this.#forfeit(reason, detail);
    this.#release("left");
    return this.host.commits.whenDurable(undefined);
  }

  dismiss(cause: string): void {
    this.#forfeit("disconnected", "");
    if (mayFollow(this.#phase, "dismissed")) this.notify((occupant) => occupant.dismissed?.(cause));
    this.#release("dismissed");
  }

  retire(): void {
    this.#release("retired");
  }

  /** The gateway is stopping, and a held shot would never be fired. */
  stop(): void {
    this.#orders.dropHeld(STOPPING, this.#phase);
  }

  protected get venue(): Venue | undefined {
    const phase = this.#phase;
    return isInRoom(phase) ? phase.room.lobby : isAtTable(phase) ? phase.table : undefined;
  }

  protected allowancesAt(): Allowances {
    this.#allowance ??= new ChatAllowance(this.host.limits);
    return [this.#allowance];
  }

  /** The one place where the phase changes. */
  #enter(next: Phase): void {
    const phase = this.#phase;
    if (!mayFollow(phase, next.name)) throw new Error(`a seat cannot go from ${phase.name} to ${next.name}`);
    this.#phase = next;
    if (isInRoom(phase) && !isInRoom(next)) {
      phase.pairing.leave(this);
      phase.room.leaveLobby(this);
    }
    if (isUnfinished(phase) && !isUnfinished(next)) {
      this.host.quotas.removeSeat(this.address, isAtTable(phase) ? shotsFired(phase.table.view) / 2 : 0);
    }
  }

  #forfeit(reason: ForfeitReason, detail: string): boolean {
    const phase = this.#phase;
    if (isInPlay(phase)) phase.table.forfeit(phase.player, reason, detail);
    return isInPlay(phase);
  }

  /** Does nothing where that end is not open to the seat, as when it has ended already. */
  #release(name: Released["name"]): void {
    const { id } = this;
    if (!mayFollow(this.#phase, name)) return;
    this.#orders.dropHeld(GIVEN_UP, this.#phase);
    this.#stopReturnClock();
    if (name === "retired") this.#save("retired");
    else if (id !== undefined) this.host.commits.addSeat({ state: "gone", id });
    this.#enter({ name });
    this.host.unregister(this);
  }

  #save(state: "active" | "retired" = "active"): void {
    const { id, name, protocol, address, group, told, fleet, notes } = this;
    if (id === undefined) return;
    const phase = this.#phase;
    const match = isAtTable(phase) ? phase.table.view.id : phase.name === "finished" ? phase.match : undefined;
    const player = "player" in phase ? phase.player : undefined;
    const record = { id, room: this.#room, name, protocol, address, group, told, fleet, notes, match, player };
    this.host.commits.addSeat({ state, id, record });
  }

  #stopReturnClock(): void {
    this.#returnClock?.stop();
    this.#returnClock = undefined;
  }
}
