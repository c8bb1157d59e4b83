import {
  checkFleet,
  copyView,
  type Fleet,
  isSameFleet,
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
import { Deadline } from "@battleship/sockets";
import { EMPTY } from "rxjs";
import { type Allowances, ChatAllowance } from "./chat-allowance.ts";
import type { ForfeitReason, Occupant, Order, Seat, SeatRequest, SeatView } from "./face.ts";
import { readView } from "./history.ts";
import type { Waiter } from "./lobby.ts";
import { Orders } from "./orders.ts";
import { shared } from "./placements.ts";
import type { RoomPlayer } from "./room.ts";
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
  readonly entrant?: number | undefined;
}

/** Such a player plays on one connection, with the fleet that it brought. Most cannot come back to a match. */
export function isTiedToConnection({ protocol }: Pick<Seat, "protocol">): boolean {
  return protocol === "tcp";
}

/** A client with a fixed fleet looks as if it resumed when it has only started again. Its first shots show which. */
const DOUBTED_SHOTS = 5;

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
  /** Runs from `stepAway` to `comeBack`, also past the end of the match, whose result the player may come for. */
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
    const phase = this.#phase;
    return isAtTable(phase) ? phase.table.view.id : phase.name === "finished" ? phase.match : undefined;
  }

  get player(): Player | undefined {
    return "player" in this.#phase ? this.#phase.player : undefined;
  }

  get isInPlay(): boolean {
    return isInPlay(this.#phase);
  }

  get isAway(): boolean {
    return this.#phase.name === "away";
  }

  get isCutOff(): boolean {
    return this.#phase.name === "away" && this.#phase.cause === "restart";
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
    this.#fleet = fleet?.map(shared) ?? null;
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
    this.#enter({ name: "playing", table, player, ...(doubtedUntil && { doubtedUntil }) });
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
    const doubtedUntil = former.isCutOff ? shotsFired(phase.table.view) + 2 * DOUBTED_SHOTS : undefined;
    former.#takeAway(cause);
    this.sitAt(phase.table, phase.player, doubtedUntil);
    this.#allowance = former.#allowance;
  }

  /** Tells the occupant of the match that this seat is in, if it is in one. */
  showMatch(): void {
    const phase = this.#phase;
    if (isAtTable(phase)) {
      this.notify((occupant) => occupant.seated?.(phase.table.seatingOf(phase.player)));
    } else if (phase.name === "finished") {
      const { match, player } = phase;
      const past = { match, after: 0, until: Number.POSITIVE_INFINITY };
      this.notify((occupant) =>
        occupant.seated?.({ rules: this.rules, match: phase, player, past, isOver: true, events: EMPTY }),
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

  stepAway(cause: "dropped" | "restart"): void {
    const isEntrant = this.entrant !== undefined;
    // An entry code never shows a finished match again.
    if (isEntrant ? !this.isInPlay : !this.hasMatch) {
      this.#release("left");
      return;
    }
    if (this.#phase.name === "playing") {
      this.#enter({ ...this.#phase, name: "away", cause: isEntrant ? cause : undefined });
      if (isEntrant) this.#save();
    }
    const { resumeMs } = this.host.limits;
    this.#orders.dropHeld(HUNG_UP, this.#phase);
    this.#returnClock ??= new Deadline(
      resumeMs,
      () => this.leave("disconnected", `No return within ${resumeMs / 1000} s.`),
      this.host.commits,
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

  /** `detail` is what everyone is told, if this forfeits a live match. */
  dismiss(cause: string, detail = ""): void {
    this.#forfeit("disconnected", detail);
    this.#takeAway(cause);
  }

  /** The journal changes its own record of the seat. */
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

  /** Does nothing where that end is not open to the seat, as when it has ended already. */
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
    const { id, room, name, protocol, address, group, told, fleet, notes, match, player, entrant } = this;
    if (id === undefined) return;
    const hasDropped = (this.#phase.name === "away" && this.#phase.cause === "dropped") || undefined;
    const record = { id, room, name, protocol, address, group, told, fleet, notes, match, player, entrant, hasDropped };
    this.host.commits.addSeat({ state, id, record });
  }

  #stopReturnClock(): void {
    this.#returnClock?.stop();
    this.#returnClock = undefined;
  }
}
