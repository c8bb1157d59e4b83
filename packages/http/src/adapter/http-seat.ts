import type { Socket } from "node:net";
import type { Cell, ChatLine } from "@battleship/core";
import type { Batch, Occupant, Order, Seat, Seating } from "@battleship/hub";
import { Deadline, whenHungUp } from "@battleship/sockets";
import type { SeatState } from "../contract.ts";
import { type Answer, type HttpRefusal, refusalAnswer, resultAnswer } from "../wire/answer.ts";
import type { HttpContext } from "./context.ts";
import { RemoteBoard } from "./remote-board.ts";
import type { SeatAccess, SeatNotes } from "./seat-access.ts";
import { isLarge, stateOf } from "./state.ts";

const LOBBY_LINES = 20;

/** Who keeps track of the HTTP seats. */
export interface SeatKeeper {
  /** A seat has a match that began before it was taken up. */
  matchResumed(seat: HttpSeat): void;
  matchEnded(seat: HttpSeat): void;
  /** With a cause if it was taken away. */
  seatGone(seat: HttpSeat, cause: string | undefined): void;
}

/** An HTTP player has no connection, so this stands in for one between requests. */
export class HttpSeat implements Occupant, SeatAccess {
  readonly seat: Seat;
  /** Why the seat's port is not open, if it should be. */
  portTrouble: string | undefined;
  /** The secret in the seat's URL. Only its hash is stored, so it is missing after a restart. */
  token: string | undefined;
  readonly #context: HttpContext;
  readonly #keeper: SeatKeeper;
  /** As far as the hub has told. In `ended` chat is still open, and in `finished` the match is only in the journal. */
  #stage: "waiting" | "playing" | "ended" | "finished" | "gone" = "waiting";
  #remote: RemoteBoard | undefined;
  #lobbyChat: readonly ChatLine[] = [];
  #waiters: Set<() => void> | undefined;
  /** The requests that show that someone is there: a held shot, and those that wait for news. */
  #openRequests = 0;
  #idleClock: Deadline | undefined;

  constructor(context: HttpContext, keeper: SeatKeeper, seat: Seat) {
    this.#context = context;
    this.#keeper = keeper;
    this.seat = seat;
    seat.occupant = this;
  }

  get notes(): SeatNotes {
    return this.seat.notes as SeatNotes;
  }

  get isFinished(): boolean {
    return this.#stage === "finished";
  }

  get isOver(): boolean {
    return this.#stage !== "waiting" && this.#stage !== "playing";
  }

  /** Offers a seat that has its fleet for pairing. */
  beginWaiting(): void {
    this.#countOpenRequests(0);
    if (!this.seat.hasMatch) this.#whenIdle(this.#context.hub.limits.idleSeatMs, () => this.giveUp());
  }

  /** Notes a request, which restarts the idle clock. It does not prolong the minutes that a seat port has after its match. */
  touch(): this {
    if (this.#stage === "waiting" || this.notes.isWalkUp) this.#idleClock?.restart();
    return this;
  }

  seated(seating: Seating): void {
    if (this.#stage === "gone") return;
    this.#stage = "playing";
    this.#stopIdleClock();
    this.#lobbyChat = [];
    this.#remote = this.notes.server && new RemoteBoard(this.#context, this.seat, this.notes.server, seating);
    this.#wake();
    if (seating.isOver) this.#end();
    else if (seating.past) this.#keeper.matchResumed(this);
    seating.events.subscribe({ next: (batch) => this.#hear(batch), complete: () => this.#finish() });
  }

  overheard(lines: readonly ChatLine[]): void {
    this.#lobbyChat = [...this.#lobbyChat, ...lines.slice(-LOBBY_LINES)].slice(-LOBBY_LINES);
    this.#wake();
  }

  dismissed(cause?: string): void {
    this.#stage = "gone";
    this.#stopIdleClock();
    this.#wake();
    this.#keeper.seatGone(this, cause);
  }

  moved(): void {
    this.dismissed();
  }

  shoot(cell: Cell, socket: Socket, send: (answer: Answer) => void): void {
    let release: (() => void) | undefined;
    const order: Order = {
      cell,
      ifBad: "refuse",
      answer: (result) => {
        release?.();
        if (result.ok) return send(resultAnswer(result.value, this.notes.reply));
        this.#context.hub.countRefusal("http", result.code);
        send(refusalAnswer(result, result.earlier));
      },
    };
    if (this.seat.fire(order)) release = this.#holdOpen(socket, () => this.seat.withdraw(order));
  }

  async awaitNews(ms: number, socket: Socket): Promise<void> {
    if (this.seat.hasMatch || ms === 0) return;
    let wake = (): void => {};
    const news = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const timer = setTimeout(wake, ms).unref();
    this.#waiters = (this.#waiters ?? new Set()).add(wake);
    const release = this.#holdOpen(socket, wake);
    await news;
    clearTimeout(timer);
    this.#waiters.delete(wake);
    release();
  }

  async state(sender: string): Promise<SeatState> {
    const lobbyChat = this.#lobbyChat;
    const seat = await this.seat.read();
    await this.#context.network.queue.turn(sender, isLarge(seat.match?.view.chat ?? lobbyChat) ? "large" : "request");
    return stateOf(seat, lobbyChat, this.#remote?.trouble ?? this.portTrouble);
  }

  say(text: string): Promise<HttpRefusal | undefined> {
    return this.seat.say(text);
  }

  async resignOrLeave(): Promise<void> {
    const hasResigned = !this.notes.isWalkUp && this.seat.hasMatch && (await this.seat.forfeit("resigned"));
    if (!hasResigned) await this.giveUp();
  }

  giveUp(): Promise<void> {
    const left = this.seat.leave();
    this.dismissed();
    return left;
  }

  /** The seat's port has gone to a newer seat. Its URL goes on answering. */
  losePort(): void {
    this.seat.keepNotes({ ...this.notes, port: undefined });
    if (this.isFinished) this.#retire();
  }

  /** Counts a request as a sign of presence until its client hangs up, or the function that this gives is called. */
  #holdOpen(socket: Socket, onHangUp: () => void): () => void {
    let stopWatching: (() => void) | undefined;
    const release = (): void => {
      if (!stopWatching) return;
      stopWatching();
      stopWatching = undefined;
      this.#countOpenRequests(-1);
    };
    if (socket.readable) {
      stopWatching = whenHungUp(socket, () => {
        release();
        onHangUp();
      });
      this.#countOpenRequests(1);
    } else {
      onHangUp();
    }
    return release;
  }

  #countOpenRequests(change: number): void {
    this.#openRequests += change;
    this.seat.setPresent(!this.notes.isAttended || this.#openRequests > 0);
  }

  #hear(batch: Batch): void {
    this.#remote?.hear(batch);
    if (this.#stage === "playing" && batch.some(({ type }) => type === "ended")) this.#end();
  }

  #end(): void {
    this.#stage = "ended";
    this.#keeper.matchEnded(this);
  }

  /** A finished seat leaves memory, since its URL can be looked up on disk. The walk-up seat and seat ports stay a while. */
  #finish(): void {
    if (this.#stage === "gone") return;
    this.#stage = "finished";
    this.#remote = undefined;
    const { walkUpAfterEndMs, seatPortAfterEndMs, chatAfterEndMs } = this.#context.hub.limits;
    if (this.notes.isWalkUp) this.#whenIdle(walkUpAfterEndMs, () => this.giveUp());
    else if (this.notes.port) this.#whenIdle(seatPortAfterEndMs - chatAfterEndMs, () => this.#retire());
    else this.#retire();
  }

  #retire(): void {
    this.seat.retire();
    this.dismissed();
  }

  #whenIdle(ms: number, then: () => void): void {
    const onExpiry = (): void => (this.#openRequests > 0 ? this.#idleClock?.restart() : then());
    this.#idleClock = new Deadline(ms, onExpiry, this.#context.hub.holdUps);
  }

  #stopIdleClock(): void {
    this.#idleClock?.stop();
    this.#idleClock = undefined;
  }

  #wake(): void {
    for (const wake of this.#waiters ?? []) wake();
  }
}
