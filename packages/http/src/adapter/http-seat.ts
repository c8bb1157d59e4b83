import type { Server, Socket } from "node:net";
import { type Cell, type ChatLine, earlierShot, type Shot, targetOf } from "@battleship/core";
import type { Batch, Occupant, Order, Seat, Table } from "@battleship/hub";
import type { SeatState } from "../contract.ts";
import { type Answer, refusalAnswer, resultAnswer } from "../wire/answer.ts";
import type { Wording } from "../wire/wording.ts";
import type { HttpContext } from "./context.ts";
import { RemoteBoard, type RemoteServer } from "./remote-board.ts";
import { stateOf } from "./state.ts";

/** What the journal keeps of an HTTP seat beside the hub's own record. */
export interface SeatNotes {
  readonly port?: number | undefined;
  readonly server?: RemoteServer | undefined;
  readonly reply?: Wording | undefined;
  readonly isWalkUp?: boolean | undefined;
}

const LOBBY_LINES = 20;

/** An HTTP player has no connection, so this stands in for one between requests. */
export class HttpSeat implements Occupant {
  readonly seat: Seat;
  readonly notes: SeatNotes;
  /** The listener on `notes.port`, or why there is none. */
  listener: Server | undefined;
  portTrouble: string | undefined;
  readonly #context: HttpContext;
  readonly #remote: RemoteBoard | undefined;
  #onClose: (() => void) | undefined;
  #lobbyChat: ChatLine[] = [];
  #waiters: Set<() => void> | undefined;
  #idleClock: NodeJS.Timeout | undefined;

  constructor(context: HttpContext, seat: Seat) {
    this.#context = context;
    this.seat = seat;
    this.notes = seat.notes as SeatNotes;
    this.#remote = this.notes.server && new RemoteBoard(context, seat, this.notes.server);
  }

  /** Starts looking after the seat. One that is only read back from the journal needs none of this. */
  attend(onClose: () => void): void {
    const { seat } = this;
    this.#onClose = onClose;
    seat.occupant = this;
    if (seat.table?.isClosed) this.#linger();
    else if (seat.table) this.seated(seat.table);
    else this.#whenIdle(this.#context.hub.limits.idleSeatMs, () => this.giveUp());
  }

  /** Notes a request, which puts off the idle clock. A seat port's last minutes are not put off. */
  touch(): this {
    if (!this.listener || !this.seat.table) this.#idleClock?.refresh();
    return this;
  }

  seated(table: Table): void {
    clearTimeout(this.#idleClock);
    this.#idleClock = undefined;
    this.#lobbyChat = [];
    this.#wake();
    table.events.subscribe({
      next: this.#remote && ((batch) => this.#forward(table, batch)),
      complete: () => this.#linger(),
    });
  }

  overheard(line: ChatLine): void {
    this.#lobbyChat = [...this.#lobbyChat.slice(1 - LOBBY_LINES), line];
    this.#wake();
  }

  dismissed(): void {
    clearTimeout(this.#idleClock);
    this.#idleClock = undefined;
    this.listener?.close();
    this.#wake();
    this.#onClose?.();
  }

  /** Fires on this player's turn. If the client hangs up before that, the shot is dropped unfired. */
  shoot(cell: Cell, socket: Socket, send: (answer: Answer) => void): void {
    const { seat } = this;
    let withdraw: (() => void) | undefined;
    const order: Order = {
      cell,
      ifBad: "refuse",
      answer: (result) => {
        if (withdraw) socket.off("end", withdraw).off("close", withdraw);
        if (result.ok) return send(resultAnswer(result.value, this.notes.reply));
        this.#context.hub.refusals.next({ protocol: "http", code: result.code });
        send(refusalAnswer(result, this.#earlierShot(cell)));
      },
    };
    if (!seat.fire(order)) return;
    withdraw = () => seat.withdraw(order);
    if (socket.readable) socket.on("end", withdraw).on("close", withdraw);
    else withdraw();
  }

  state(): SeatState {
    return stateOf(this.seat, this.#lobbyChat, this.#remote?.trouble ?? this.portTrouble);
  }

  /** Calls back once: when an opponent or a chat line comes, or the time is up. Gives a function that cancels it. */
  awaitNews(ms: number, then: () => void): () => void {
    const cancel = (): void => {
      clearTimeout(clock);
      this.#waiters?.delete(wake);
    };
    const wake = (): void => {
      cancel();
      then();
    };
    const clock = setTimeout(wake, ms).unref();
    this.#waiters = (this.#waiters ?? new Set()).add(wake);
    return cancel;
  }

  /** Resigns a live match, and keeps the seat to show the result. Otherwise gives the seat up. */
  resignOrLeave(): void {
    const isLive = this.seat.table !== undefined && !this.seat.table.view.ended;
    if (isLive && !this.notes.isWalkUp) this.seat.forfeit("resigned", "");
    else this.giveUp();
  }

  giveUp(): void {
    // A seat read back from the journal is not the hub's to release.
    if (this.seat.isRegistered) this.seat.leave();
    else this.seat.save("gone");
    this.dismissed();
  }

  /** Refusals go out right after a commit, so this shot is durable. */
  #earlierShot(cell: Cell): Shot | undefined {
    const { table, player } = this.seat;
    return table && player && earlierShot(targetOf(table.view, player), cell);
  }

  #forward(table: Table, batch: Batch): void {
    const shot = table.view.aimed;
    if (!shot || shot.player === this.seat.player || !batch.includes(shot)) return;
    this.#remote?.take(table, shot).catch((err) => this.#context.hub.log.error({ err }, "a remote board failed"));
  }

  /** After the match only a door of its own keeps a seat in memory. Its URL then answers from the journal. */
  #linger(): void {
    const { limits } = this.#context.hub;
    const retire = (): void => {
      this.seat.retire();
      this.dismissed();
    };
    const sinceEnd = Date.now() - (this.seat.table?.view.ended?.at ?? 0);
    if (this.notes.isWalkUp) this.#whenIdle(limits.walkUpAfterEndMs, () => this.giveUp());
    else if (this.notes.port) this.#whenIdle(Math.max(0, limits.seatPortAfterEndMs - sinceEnd), retire);
    else retire();
  }

  #whenIdle(ms: number, then: () => void): void {
    if (!this.seat.isRegistered) return;
    this.#idleClock = setTimeout(() => (this.seat.isHolding ? this.touch() : then()), ms).unref();
  }

  #wake(): void {
    for (const wake of this.#waiters ?? []) wake();
  }
}
