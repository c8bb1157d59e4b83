import {
  accept,
  checkLive,
  checkTarget,
  earlierShot,
  type MatchEvent,
  makeBoard,
  mayFire,
  type Refusal,
  refuse,
  targetOf,
} from "@battleship/core";
import { Deadline } from "@battleship/sockets";
import type { Order, ShotAnswer, ShotRefusal } from "./contract.ts";
import { hasStartedAgain } from "./returning.ts";
import { type AtTable, isAtTable, isInRoom, type Phase } from "./seat-phase.ts";
import type { Services } from "./services.ts";

const ALREADY_HELD = refuse("already-held", "another shot is already waiting for this player's turn");

/** One seat's shots that have no answer yet: one that waits for its turn, and one that waits for its result. */
export class Orders {
  readonly #services: Services;
  #held: Order | undefined;
  #flying: Order | undefined;
  /** Runs while the held shot waits for an opponent. */
  #patience: Deadline | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  get held(): Order | undefined {
    return this.#held;
  }

  /** Fires the shot, holds it, or refuses it. */
  take(order: Order, phase: Phase): void {
    const refusal = checkOrder(order, phase) ?? (this.#held && ALREADY_HELD);
    if (refusal) {
      this.#refuse(order, refusal, phase);
      return;
    }
    this.#held = order;
    if (isAtTable(phase)) this.playHeld(phase);
    // A TCP player's order has no `answer`, so it could not be told of a time-out. It waits for as long as it takes.
    else if (order.answer) this.#waitForOpponent(phase);
  }

  #waitForOpponent(phase: Phase): void {
    const { turnMs } = this.#services.limits;
    const message = `no opponent came within ${turnMs / 1000} s; the shot was not fired, so send it again`;
    this.#patience = new Deadline(turnMs, () => this.dropHeld(refuse("no-opponent", message), phase));
  }

  playHeld(phase: AtTable): void {
    const { table, player } = phase;
    const order = this.#held;
    if (!order || !mayFire(table.view, player)) return;
    this.#held = undefined;
    this.#flying = order;
    const refusal = table.run({ type: "fire", player, cell: order.cell });
    if (!refusal) return;
    this.#flying = undefined;
    if (order.ifBad === "refuse") this.#refuse(order, refusal, phase);
    else if (refusal.code === "repeated" && hasStartedAgain(phase)) table.abortAsCutOff(player);
    else table.run({ type: "waste", player, cell: order.cell });
  }

  /** Answers the fired shot if these events give its result, and refuses both shots if they end the match. */
  settle(events: readonly MatchEvent[], phase: AtTable): void {
    const first = events[0];
    const over = checkLive(phase.table.view);
    const flying = this.#flying;
    const hasLanded = first?.type === "shot" && first.result !== "wasted" && first.player === phase.player;
    if (hasLanded || over) this.#flying = undefined;
    if (flying && hasLanded) this.#answer(flying, accept(first));
    else if (flying && over) this.#refuse(flying, over, phase);
    if (over) this.dropHeld(over, phase);
  }

  dropHeld(refusal: Refusal<ShotRefusal>, phase: Phase): void {
    const order = this.#held;
    this.#held = undefined;
    this.stopWaitingForOpponent();
    if (order) this.#refuse(order, refusal, phase);
  }

  stopWaitingForOpponent(): void {
    this.#patience?.stop();
    this.#patience = undefined;
  }

  #refuse(order: Order, refusal: Refusal<ShotRefusal>, phase: Phase): void {
    if (!order.answer) return;
    const earlier = isAtTable(phase) ? earlierShot(targetOf(phase.table.view, phase.player), order.cell) : undefined;
    this.#answer(order, { earlier, ...refusal });
  }

  #answer(order: Order, answer: ShotAnswer): void {
    if (order.answer) this.#services.commits.afterCommit(() => order.answer?.(answer));
  }
}

function checkOrder({ cell, ifBad }: Order, phase: Phase): Refusal<ShotRefusal> | undefined {
  if (isAtTable(phase)) {
    const { view } = phase.table;
    return checkLive(view) ?? (ifBad === "refuse" ? checkTarget(targetOf(view, phase.player), cell) : undefined);
  }
  if (isInRoom(phase)) return ifBad === "refuse" ? checkTarget(makeBoard(phase.room.rules), cell) : undefined;
  return phase.name === "finished"
    ? refuse("ended", "the match is over")
    : refuse("withdrawn", "the seat was given up");
}
