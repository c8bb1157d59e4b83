import { type ChatLine, type EndedEvent, GATEWAY_NAME, type Player, type Refusal, refuse } from "@battleship/core";
import type { AbsenceCause, Guest, Occupant, Seat, Seating, Span } from "@battleship/hub";
import { ClientSocket } from "./client-socket.ts";
import { type MatchListener, MatchRelay } from "./match-relay.ts";
import type { Expectation } from "./message-stream.ts";
import { AS_PLAYED, encodeLines, encodeRecap, type Numbering, notice, SWAPPED } from "./news.ts";
import { Receipt } from "./receipt.ts";
import { type ClientMessage, type Parser, parseClientMessage, type ServerMessage } from "./wire/index.ts";

/** A waiting client with this much unread misses some of the room's chat. That is better than losing its seat. */
const MOST_UNSENT_FOR_LOBBY = 1024 * 1024;
const MISSED_CHAT = "missed-chat";

/** A TCP client as a player or an observer: its moves and chat go to the hub, and its match's events come back. */
export class Connection extends ClientSocket implements Occupant, MatchListener, Expectation<ClientMessage> {
  numbering: Numbering = AS_PLAYED;
  #guest: Guest | undefined;
  /** The same as `#guest` for a player. An observer has none. */
  #seat: Seat | undefined;
  #relay: MatchRelay | undefined;
  /** For a player who came back: resolves once it has been sent what it missed. */
  #recapped: Promise<void> | undefined;
  #receipt: Receipt | undefined;
  #lastWarning: string | undefined;

  attend(guest: Guest, seat?: Seat): void {
    this.#guest = guest;
    this.#seat = seat;
    guest.occupant = this;
  }

  // From the client to the hub.

  /** From here on the client may move and chat. */
  listen(): void {
    this.stream.expect(this);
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

  /** Says why a message was ignored. A flood of such messages is told only once. */
  #warn(refusal: Refusal | undefined): void {
    if (refusal) this.context.hub.countRefusal("tcp", refusal.code);
    if (refusal && refusal.code !== this.#lastWarning) {
      this.#guest?.tell({ from: GATEWAY_NAME, text: `Ignored: ${refusal.message}.` });
    }
    this.#lastWarning = refusal?.code;
  }

  // From the hub to the client.

  placed(): void {
    this.admit({ tag: "ok" });
  }

  overheard(lines: readonly ChatLine[]): void {
    if (this.earlyChat) {
      this.earlyChat.add(lines);
    } else if (this.socket.writableLength < MOST_UNSENT_FOR_LOBBY) {
      this.write(encodeLines(lines));
    } else if (this.#lastWarning !== MISSED_CHAT) {
      this.#lastWarning = MISSED_CHAT;
      this.send(notice("There is more chat in this room than your connection takes, so some of it is left out."));
    }
  }

  seated(seating: Seating): void {
    const { rules, match, player, past } = seating;
    if (!this.#seat) this.send({ tag: "config", rules }, { tag: "ok" });
    if (this.isClosed) return;
    this.numbering = this.#seat && this.#seat.told !== player ? SWAPPED : AS_PLAYED;
    this.#recapped = past && this.#recap(past, match).catch((error) => this.failed(error));
    this.#relay = MatchRelay.join(seating, this);
  }

  hearShot(text: string, shooter: Player): void {
    const isOwnResult = this.numbering(shooter) === this.#seat?.told;
    if (!isOwnResult || !this.writer.hold(text, this.context.resultDelay)) this.write(text);
  }

  hear(bytes: Buffer, ending: EndedEvent | undefined): void {
    this.write(bytes);
    if (ending) this.#afterRecap(() => this.#endMatch(ending));
  }

  chatClosed(): void {
    this.#afterRecap(() => this.close());
  }

  /** Sends a player who comes back the results so far. A finished match is shown once, and then its seat is given up. */
  async #recap(past: Span, { players }: Seating["match"]): Promise<void> {
    const recap = encodeRecap(this.context.hub.matches.pages(past), players, this.numbering);
    await this.writer.replay(recap.pages);
    if (!recap.ending || this.isClosed) return;
    this.#seat?.leave();
    if (recap.ending.reason !== "sunk") this.close();
  }

  /** Whatever may close the connection has to wait until the client has been sent what it missed. */
  #afterRecap(step: () => void): void {
    if (this.#recapped) this.#recapped.then(step);
    else step();
  }

  /** A player with a key keeps its seat until it is known to have read the result, so that it can come back for it. */
  #endMatch({ reason }: EndedEvent): void {
    const hasKey = this.#seat?.id !== undefined && this.#seat.entrant === undefined;
    if (hasKey && this.socket.writable) this.#receipt = new Receipt(this.socket, () => this.#resultWasRead());
    // CSE 132 has no message for any other ending, so only a closed connection makes a client stop.
    if (reason !== "sunk") this.close();
  }

  async #resultWasRead(): Promise<void> {
    if (!(await this.context.wasCutOff?.(this.socket))) this.#seat?.leave();
  }

  /** Resolves once it is known, as far as it can be, whether this client read its match's result. */
  async settleReceipt(): Promise<void> {
    await this.#receipt?.settle();
  }

  // The ways in which it ends.

  /** Whether closing it now would cost a match, or its result. */
  get isAtRisk(): boolean {
    return this.#seat?.hasMatch === true && this.#seat.isAtRisk;
  }

  dismissed(cause: string): void {
    this.turnAway(refuse("dismissed", cause));
  }

  moved(): void {
    this.close(this.farewell("This gateway is handing its work to another. Connect again."), "", "restart");
  }

  /** The seat has gone to another connection of the same player. */
  replace(): void {
    this.#guest = undefined;
    this.#seat = undefined;
    this.close(this.farewell("Another connection has taken this seat with its key."));
  }

  /** The client's side has closed. */
  ended(): void {
    if (this.isClosed) return;
    const isCutOff = this.#seat?.hasMatch ? this.context.wasCutOff?.(this.socket) : undefined;
    const cause = isCutOff?.then((isOurFault) => (isOurFault ? "restart" : "dropped"));
    this.close(undefined, "", cause);
  }

  /** `cause` may take a moment to be known. The socket closes at once, and only the seat waits for it. */
  close(lastWords?: ServerMessage, detail = "", cause: AbsenceCause | Promise<AbsenceCause> = "dropped"): void {
    if (this.isClosed) return;
    this.fallSilent();
    this.#relay?.leave(this);
    // A receipt closes the socket itself once the client has closed its half.
    if (!this.#receipt || !this.socket.readableEnded) this.hangUp(lastWords);
    if (typeof cause === "string") this.#leaveSeat(cause, detail);
    else cause.then((known) => this.#leaveSeat(known, detail));
  }

  /** A player with a key or an entry code may come back. Any other is gone for good. */
  #leaveSeat(cause: AbsenceCause, detail: string): void {
    const seat = this.#seat;
    if (seat?.id !== undefined) return void seat.stepAway(cause);
    if (cause === "restart") {
      seat?.abort(`The gateway that ${seat.name} came through was lost, and it had no key to resume with.`);
    }
    this.#guest?.leave("disconnected", detail);
  }
}
