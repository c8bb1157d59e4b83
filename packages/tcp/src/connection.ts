import type { Socket } from "node:net";
import { type ChatLine, type EndedEvent, GATEWAY_NAME, type Refusal, refuse } from "@battleship/core";
import type { Batch, Guest, Hub, Occupant, Seat, Seating, Span } from "@battleship/hub";
import { BoundedWriter, Deadline, hangUp, type Network, peerAddress } from "@battleship/sockets";
import type { NextObserver, Subscription } from "rxjs";
import { EarlyChat } from "./early-chat.ts";
import { type Expectation, MessageStream, type StreamListener } from "./message-stream.ts";
import { Receipt } from "./receipt.ts";
import { AS_PLAYED, encodeBatch, encodeLines, encodeRecap, type Numbering, notice, SWAPPED } from "./relay.ts";
import type { ResultDelay } from "./result-delay.ts";
import {
  CLOSING,
  type ClientMessage,
  makeServerMessages,
  type Parser,
  parseClientMessage,
  type ServerMessage,
  type Welcome,
  WireError,
} from "./wire/index.ts";

/** Chat before a match is not kept, so a reader this far behind misses some, where it would lose its seat. */
const MOST_UNSENT_FOR_LOBBY = 1024 * 1024;
const MISSED_CHAT = "missed-chat";
const MOVED = notice("This gateway is handing its work to another. Connect again.");

/** Whether a connection ended by its client's doing, or by ours. */
type Cause = "dropped" | "restart";

/** What the gateway gives the CSE 132 adapter. */
export interface TcpContext {
  readonly hub: Hub;
  readonly network: Network;
  readonly resultDelay: ResultDelay;
  /** For a connection that another gateway passed on: whether it closed because that gateway was lost. */
  wasCutOff?(socket: Socket): Promise<boolean> | undefined;
}

/** One client's socket: messages in to its guest, and its match's events out. */
export class Connection implements Occupant, StreamListener, Expectation<ClientMessage>, NextObserver<Batch> {
  readonly #context: TcpContext;
  readonly #socket: Socket;
  readonly #stream: MessageStream;
  readonly #writer: BoundedWriter;
  #guest: Guest | undefined;
  #seat: Seat | undefined;
  #match: Seating["match"] | undefined;
  #numbering: Numbering = AS_PLAYED;
  #subscription: Subscription | undefined;
  /** Present until the client can take a `broadcast`. */
  #early: EarlyChat | undefined = new EarlyChat();
  #handshakeClock: Deadline | undefined;
  #receipt: Receipt | undefined;
  #lastWarning: string | undefined;
  #isClosed = false;

  constructor(context: TcpContext, socket: Socket) {
    this.#context = context;
    this.#socket = socket;
    this.#writer = new BoundedWriter(context.network, socket, this.address, context.hub.limits.unsentBytes);
    this.#stream = new MessageStream(socket, this);
  }

  get address(): string {
    return peerAddress(this.#socket);
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Reads one message of the handshake, and turns the client away unless it comes in time. */
  ask<Message>(what: string, ms: number, parser: Parser<Message>, handle: (message: Message) => void): void {
    const late = (): void => this.turnAway(refuse("timeout", `no ${what} came within ${ms / 1000} s`));
    this.#handshakeClock = new Deadline(ms, late);
    this.#stream.expect({
      parser,
      handle: (message) => {
        this.#stopHandshakeClock();
        this.#stream.hold();
        handle(message);
      },
    });
  }

  attend(guest: Guest, seat?: Seat): void {
    this.#guest = guest;
    this.#seat = seat;
    guest.occupant = this;
  }

  /** From here on the client may move and chat. */
  listen(): void {
    this.#stream.expect(this);
  }

  /** Ends the handshake with this message. From here on the client hears chat. */
  admit(verdict: Welcome | ServerMessage): void {
    const missed = this.#early?.messages() ?? [];
    this.#early = undefined;
    this.send(verdict, ...missed);
  }

  send(...messages: (Welcome | ServerMessage)[]): void {
    this.#write(makeServerMessages(messages));
  }

  placed(): void {
    this.admit({ tag: "ok" });
  }

  overheard(lines: readonly ChatLine[]): void {
    if (this.#early) this.#early.add(lines);
    else if (this.#socket.writableLength < MOST_UNSENT_FOR_LOBBY) this.#write(encodeLines(lines));
    else if (this.#lastWarning !== MISSED_CHAT) this.#skipChat();
  }

  seated({ rules, match, player, past, events }: Seating): void {
    if (this.#isClosed) return;
    this.#match = match;
    this.#numbering = this.#seat && this.#seat.told !== player ? SWAPPED : AS_PLAYED;
    if (!this.#seat) this.send({ tag: "config", rules }, { tag: "ok" });
    if (!past) {
      this.#subscription = events.subscribe(this);
      return;
    }
    // Whatever would close the connection waits until the client has been sent what it missed.
    const recapped = this.#recap(past, match).catch((error) => this.failed(error));
    this.#subscription = events.subscribe({
      next: (batch) => this.next(batch, recapped),
      complete: () => recapped.then(() => this.close()),
    });
  }

  /** Relays what has just become durable. */
  next(batch: Batch, recapped?: Promise<void>): void {
    const [first] = batch;
    const isOwnResult =
      batch.length === 1 && first?.type === "shot" && this.#numbering(first.player) === this.#seat?.told;
    if (this.#match) this.#write(encodeBatch(batch, this.#match.players, this.#numbering), isOwnResult);
    const ending = batch.find((event) => event.type === "ended");
    if (ending && recapped) recapped.then(() => this.#tellEnd(ending));
    else if (ending) this.#tellEnd(ending);
  }

  complete(): void {
    this.close();
  }

  dismissed(cause: string): void {
    this.turnAway(refuse("dismissed", cause));
  }

  moved(): void {
    this.close(this.#early ? { tag: "bye" } : MOVED, "", "restart");
  }

  /** Whether closing it now would cost a match, or its result. */
  get isAtRisk(): boolean {
    return this.#seat?.hasMatch === true && this.#seat.isAtRisk;
  }

  /** Resolves once it is known, as far as it can be, whether this client read its match's result. */
  async settleReceipt(): Promise<void> {
    await this.#receipt?.settle();
  }

  /** Closes with the cause where the protocol has room for one, and otherwise with `bye`. */
  turnAway({ code, message }: Refusal): void {
    if (this.#isClosed) return;
    const { hub } = this.#context;
    hub.countRefusal("tcp", code);
    hub.log.info({ address: this.address, cause: message }, "closed a TCP connection");
    const lastWords = this.#early ? ({ tag: "bye" } as const) : notice(`${CLOSING}${message}.`);
    this.close(lastWords, `The gateway closed its connection: ${message}.`);
  }

  /** The seat has gone to another connection of the same player. */
  replace(): void {
    this.#guest = undefined;
    this.#seat = undefined;
    this.close(this.#early ? { tag: "bye" } : notice("Another connection has taken this seat with its key."));
  }

  /** `cause` may take a moment to be known, and only the seat waits for it. */
  close(lastWords?: ServerMessage, detail = "", cause: Cause | Promise<Cause> = "dropped"): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#stopHandshakeClock();
    this.#stream.discard();
    this.#subscription?.unsubscribe();
    this.#writer.shut();
    // A receipt closes the socket itself once the client has closed its half.
    if (!this.#receipt || !this.#socket.readableEnded) {
      hangUp(this.#socket, makeServerMessages(lastWords ? [lastWords] : []));
    }
    if (typeof cause === "string") this.#leaveSeat(cause, detail);
    else cause.then((known) => this.#leaveSeat(known, detail));
  }

  ended(): void {
    if (this.#isClosed) return;
    const isCutOff = this.#seat?.hasMatch ? this.#context.wasCutOff?.(this.#socket) : undefined;
    this.close(
      undefined,
      "",
      isCutOff?.then((isOurs) => (isOurs ? "restart" : "dropped")),
    );
  }

  #leaveSeat(cause: Cause, detail: string): void {
    const seat = this.#seat;
    if (seat?.id !== undefined) return void seat.stepAway(cause);
    if (cause === "restart")
      seat?.abort(`The gateway that ${seat.name} came through was lost, and it had no key to resume with.`);
    this.#guest?.leave("disconnected", detail);
  }

  failed(error: unknown): void {
    if (error instanceof WireError) {
      this.turnAway(refuse("bad-bytes", error.message));
      return;
    }
    this.#context.hub.log.error({ err: error }, "a TCP connection failed");
    this.turnAway(refuse("internal", "the gateway failed; its log says why"));
  }

  waitForShare(): Promise<void> {
    return this.#context.network.queue.turn(this.address, "flood");
  }

  /** Sends a player who comes back the results so far. A match that is over is told in this way only once. */
  async #recap(past: Span, { players }: Seating["match"]): Promise<void> {
    const recap = encodeRecap(this.#context.hub.matches.pages(past), players, this.#numbering);
    await this.#writer.replay(recap.pages);
    if (!recap.ending || this.#isClosed) return;
    this.#seat?.leave();
    if (recap.ending.reason !== "sunk") this.close();
  }

  /** The result has been written. A key keeps its seat until the player is known to have read that. */
  #tellEnd({ reason }: EndedEvent): void {
    const hasKey = this.#seat?.id !== undefined && this.#seat.entrant === undefined;
    if (hasKey && this.#socket.writable) this.#receipt = new Receipt(this.#socket, () => this.#closedCleanly());
    // Only after a win is there time for chat.
    if (reason !== "sunk") this.close();
  }

  async #closedCleanly(): Promise<void> {
    if (!(await this.#context.wasCutOff?.(this.#socket))) this.#seat?.leave();
  }

  #skipChat(): void {
    this.#lastWarning = MISSED_CHAT;
    this.send(notice("There is more chat in this room than your connection takes, so some of it is left out."));
  }

  #stopHandshakeClock(): void {
    this.#handshakeClock?.stop();
    this.#handshakeClock = undefined;
  }

  get parser(): Parser<ClientMessage> {
    return parseClientMessage;
  }

  handle(message: ClientMessage): void {
    if (message.tag === "message") {
      this.#guest?.say(message.text).then((refusal) => this.#warn(refusal));
    } else if (!this.#seat) {
      this.#warn(refuse("observer-move", "an observer can only chat"));
    } else if (this.#seat.isHolding) {
      this.#warn(refuse("already-held", "one early move is already held for your turn"));
    } else {
      this.#seat.fire({ cell: message, ifBad: "waste" });
    }
  }

  /** Says once, and not for every message of a flood, why something was ignored. */
  #warn(refusal: Refusal | undefined): void {
    if (refusal) this.#context.hub.countRefusal("tcp", refusal.code);
    if (refusal && refusal.code !== this.#lastWarning) {
      this.#guest?.tell({ from: GATEWAY_NAME, text: `Ignored: ${refusal.message}.` });
    }
    this.#lastWarning = refusal?.code;
  }

  #write(bytes: Buffer, mayWait = false): void {
    if (this.#isClosed || bytes.length === 0) return;
    const { resultDelay } = this.#context;
    const isHeld = mayWait && resultDelay.hold(this.#socket);
    const hasRoom = this.#writer.send(bytes);
    if (!isHeld) resultDelay.release(this.#socket);
    if (hasRoom) return;
    this.turnAway(refuse("slow-reader", `more than ${this.#context.hub.limits.unsentBytes} bytes were left unread`));
  }
}
