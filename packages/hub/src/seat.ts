import {
  checkFleet,
  type Fleet,
  type MatchEvent,
  type Outcome,
  type Player,
  type Protocol,
  type Redaction,
  type Refusal,
  type Rules,
  redactPlayers,
  refuse,
  shotsFired,
  standInName,
} from "@battleship/core";
import type { Deadline } from "@battleship/sockets";
import { type Allowances, ChatAllowance } from "./chat-allowance.ts";
import type { AbsenceCause, ForfeitReason, Occupant, Order, Seat, SeatRequest, SeatView } from "./contract.ts";
import type { Waiter } from "./lobby.ts";
import { Orders } from "./orders.ts";
import { sharedPlacement } from "./placements.ts";
import { doubtAfter, hasFleet, isCutOff, isTiedToConnection, startReturnClock } from "./returning.ts";
import type { RoomPlayer } from "./room.ts";
import { RoomGuest, type Venue } from "./room-guest.ts";
import { isAtTable, isInPlay, isInRoom, isUnfinished, mayFollow, type Phase, type Released } from "./seat-phase.ts";
import { matchOf, playerOf, readSeat, recordOf, seatingOf } from "./seat-views.ts";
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
  readonly entrant?: number | undefined;
}

const GIVEN_UP = refuse("withdrawn", "the seat was given up, so the shot was not fired");
const HUNG_UP = refuse("withdrawn", "the client hung up before its turn, so the shot was not fired");
const MOVING = refuse("stopping", "the match is moving to another gateway; the shot was not fired, so send it again");
const STOPPING = refuse("stopping", "the gateway is stopping; the shot was not fired, so send it again later");

/** One player's place, from a room to a table to the journal. `seat-phase.ts` has the phases and what holds in them. */
export class RoomSeat extends RoomGuest<SeatHost> implements Seat, RoomPlayer, TablePlayer, Waiter {
  readonly id: string | undefined;
  readonly protocol: Protocol;
  readonly rules: Rules;
  readonly group: string | undefined;
  readonly told: Player | undefined;
  readonly arrival: number;
  readonly room: string;
  readonly entrant: number | undefined;
  readonly #orders: Orders;
  #phase: Phase;
  #fleet: Fleet | null;
  #notes: unknown;
  #allowance: ChatAllowance | undefined;
  /** Runs from `stepAway` to `comeBack`. It goes on past the end of the match, since the player may come for the result. */
  #returnClock: Deadline | undefined;

  constructor(host: SeatHost, origin: SeatOrigin, phase: Phase) {
    super(host, origin);
    this.id = origin.id;
    this.protocol = origin.protocol;
    this.rules = origin.rules;
    this.group = origin.group;
    this.room = origin.room;
    this.entrant = origin.entrant;
    this.#orders = new Orders(host);
    this.#phase = phase;
    this.#fleet = origin.fleet ?? null;
    this.#notes = origin.notes;
    this.arrival = host.register(this);
    const likelyNumber = isInRoom(phase) ? phase.pairing.enter(this) : undefined;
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

  get match(): string | undefined {
    return matchOf(this.#phase);
  }

  get player(): Player | undefined {
    return playerOf(this.#phase);
  }

  get isInPlay(): boolean {
    return isInPlay(this.#phase);
  }

  get isInUse(): boolean {
    return isInRoom(this.#phase) || this.hasMatch;
  }

  get isAway(): boolean {
    return this.#phase.name === "away";
  }

  get isCutOff(): boolean {
    return isCutOff(this.#phase);
  }

  get isAtRisk(): boolean {
    return this.id === undefined || (this.entrant !== undefined && isTiedToConnection(this));
  }

  get isHolding(): boolean {
    return this.#orders.held !== undefined;
  }

  place(fleet: Fleet | null): Refusal<"bad-fleet"> | undefined {
    const phase = this.#phase;
    const refusal = fleet && checkFleet(this.rules, fleet);
    if (refusal || phase.name !== "placing") return refusal ?? undefined;
    this.#fleet = fleet?.map(sharedPlacement) ?? null;
    this.#enter({ ...phase, name: "waiting" });
    this.#save();
    this.notify((occupant) => occupant.placed?.());
    phase.pairing.placed?.(this);
    return undefined;
  }

  setPresent(isPresent: boolean): void {
    const phase = this.#phase;
    if (phase.name !== "waiting" || this.host.isDraining) return;
    const pair = phase.pairing.consider(this, isPresent);
    if (pair) phase.room.start(pair);
  }

  keepNotes(notes: unknown): void {
    this.#notes = notes;
    if (this.#phase.name === "waiting" || this.hasMatch) this.#save();
  }

  sitAt(table: Table, player: Player, doubtedUntil?: number): void {
    this.#enter({ name: "playing", table, player, doubtedUntil });
    this.#orders.stopWaitingForOpponent();
    this.#allowance = undefined;
    table.seat(player, this);
    this.#save();
    this.showMatch();
  }

  /** Goes on with the live match of another seat of the same player, which is dismissed. */
  takeOver(former: RoomSeat, cause: string): void {
    const phase = former.#phase;
    if (!isInPlay(phase)) return;
    this.name = former.name;
    this.#fleet = former.#fleet;
    former.#takeAway(cause);
    this.sitAt(phase.table, phase.player, doubtAfter(phase));
    this.#allowance = former.#allowance;
  }

  /** Tells the occupant of the match that this seat is in, if it is in one. */
  showMatch(): void {
    const phase = this.#phase;
    this.notify((occupant) => {
      const seating = seatingOf(phase, this.rules);
      if (seating) occupant.seated?.(seating);
    });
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

  read(): Promise<SeatView> {
    return readSeat(this.host, this, this.#phase);
  }

  forfeit(reason: ForfeitReason, detail = ""): Promise<boolean> {
    return this.host.commits.whenDurable(this.#forfeit(reason, detail));
  }

  abort(detail: string): void {
    if (isInPlay(this.#phase)) this.#phase.table.abort(detail);
  }

  stepAway(cause: AbsenceCause): void {
    const isEntrant = this.entrant !== undefined;
    // A key can fetch the result of a finished match, but an entry code cannot.
    if (isEntrant ? !this.isInPlay : !this.hasMatch) {
      this.#release("left");
      return;
    }
    if (this.#phase.name === "playing") {
      this.#enter({ ...this.#phase, name: "away", cause: isEntrant ? cause : undefined });
      if (isEntrant) this.#save();
    }
    this.#orders.dropHeld(HUNG_UP, this.#phase);
    this.#returnClock ??= startReturnClock(this.host, this);
  }

  comeBack(fleet: Fleet, occupant: Occupant): "resumed" | "other-fleet" | "match-over" {
    const isSameGame = this.hasMatch && hasFleet(this, fleet);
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

  /** `detail` is what everyone is told, if this forfeits a live match. */
  dismiss(cause: string, detail = ""): void {
    this.#forfeit("disconnected", detail);
    this.#takeAway(cause);
  }

  /** Changes only what is in memory. The journal redacts its own record of the seat. */
  redact(redaction: Redaction): void {
    if (redaction.player && redaction.player === this.player) this.name = standInName(redaction.player);
    if (this.#phase.name === "finished") this.#phase.players = redactPlayers(redaction);
  }

  retire(): void {
    this.#release("retired");
  }

  /** The gateway is stopping, and a held shot would never be fired. */
  stop(): void {
    this.#orders.dropHeld(STOPPING, this.#phase);
  }

  handOver(): void {
    this.#orders.dropHeld(MOVING, this.#phase);
    this.notify((occupant) => occupant.moved?.());
    this.#release("moved");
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

  #takeAway(cause: string): void {
    if (!mayFollow(this.#phase, "dismissed")) return;
    this.#orders.dropHeld(refuse("withdrawn", `${cause}. The shot was not fired`), this.#phase);
    this.notify((occupant) => occupant.dismissed?.(cause));
    this.#release("dismissed");
  }

  /** Ends the seat's life. It does nothing if `seat-phase.ts` forbids that step, as it does for a seat that is gone already. */
  #release(name: Released["name"]): void {
    const { id } = this;
    if (!mayFollow(this.#phase, name)) return;
    this.#orders.dropHeld(GIVEN_UP, this.#phase);
    this.#stopReturnClock();
    if (name === "retired") this.#save("retired");
    else if (name !== "moved" && id !== undefined) this.host.commits.addSeat({ state: "gone", id });
    this.#enter({ name });
    this.host.unregister(this);
  }

  #save(state: "active" | "retired" = "active"): void {
    const { id } = this;
    if (id !== undefined) this.host.commits.addSeat({ state, id, record: recordOf(id, this, this.#phase) });
  }

  #stopReturnClock(): void {
    this.#returnClock?.stop();
    this.#returnClock = undefined;
  }
}
