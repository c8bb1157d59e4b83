import type { Socket } from "node:net";
import { type ChatLine, type Refusal, refuse } from "@battleship/core";
import { type Batch, type Guest, type Hub, type Occupant, type Seat, type Table, watchTable } from "@battleship/hub";
import { BoundedWriter, hangUp, peerAddress } from "@battleship/sockets";
import type { NextObserver, Subscription } from "rxjs";
import { AS_PLAYED, encodeBatch, encodeLine, encodeRecap, type Numbering, notice, SWAPPED } from "./relay.ts";
import {
  makeServerMessages,
  type Parser,
  parseClientMessage,
  Reader,
  type ServerMessage,
  type Welcome,
  WireError,
} from "./wire/index.ts";

/** Chat kept for a player who has not placed yet, in characters. More is counted and not kept. */
const EARLY_CHAT = 256 * 1024;

/** One client's socket: messages in to its guest, and its table's events out. */
export class Connection implements Occupant, NextObserver<Batch> {
  readonly #hub: Hub;
  readonly #socket: Socket;
  readonly #reader = new Reader();
  readonly #writer: BoundedWriter;
  /** During the handshake, reads and handles the message that is due, and says whether it had all come. */
  #step: (() => boolean) | undefined;
  #guest: Guest | undefined;
  #seat: Seat | undefined;
  #numbering: Numbering = AS_PLAYED;
  #subscription: Subscription | undefined;
  /** Present until the client can take a `broadcast`. */
  #early: { lines: ChatLine[]; size: number } | undefined = { lines: [], size: 0 };
  #clock: NodeJS.Timeout | undefined;
  #lastWarning: string | undefined;
  #isClosed = false;

  constructor(hub: Hub, socket: Socket) {
    this.#hub = hub;
    this.#socket = socket;
    this.#writer = new BoundedWriter(socket, hub.limits.unsentBytes);
    socket
      .on("data", (chunk) => this.#receive(chunk))
      .on("error", socket.destroy)
      .on("close", () => this.close());
  }

  expect<Message>(parser: Parser<Message>, handle: (message: Message) => void): void {
    this.#step = () => {
      const message = this.#reader.read(parser);
      if (message === undefined) return false;
      this.#stopClock();
      handle(message);
      return true;
    };
  }

  /** Turns the client away unless the next message of the handshake comes in time. */
  hurry(ms: number, what: string): void {
    const late = (): void => this.turnAway(refuse("timeout", `no ${what} came within ${ms / 1000} s`));
    this.#clock = setTimeout(late, ms).unref();
  }

  attend(guest: Guest, seat?: Seat): void {
    this.#guest = guest;
    this.#seat = seat;
    guest.occupant = this;
  }

  /** Ends the handshake with these messages. From here on the client may move and chat, and hears chat. */
  admit(...opening: (Welcome | ServerMessage)[]): void {
    const { lines, size } = this.#early ?? { lines: [], size: 0 };
    this.#early = undefined;
    const missed = size > EARLY_CHAT ? [notice("There was more chat before you placed your ships than is kept.")] : [];
    this.send(...opening, ...lines.map((line) => ({ tag: "broadcast", ...line }) as const), ...missed);
    this.#step = undefined;
  }

  send(...messages: (Welcome | ServerMessage)[]): void {
    this.#write(makeServerMessages(messages));
  }

  overheard(line: ChatLine): void {
    if (!this.#early) {
      // A burst of lines leaves in one write.
      this.#socket.cork();
      process.nextTick(() => this.#socket.uncork());
      this.#write(encodeLine(line));
      return;
    }
    this.#early.size += line.from.length + line.text.length + 1;
    if (this.#early.size <= EARLY_CHAT) this.#early.lines.push(line);
  }

  seated(table: Table): void {
    const seat = this.#seat;
    this.#numbering = seat && seat.told !== seat.player ? SWAPPED : AS_PLAYED;
    this.#subscription = table.events.subscribe(this);
  }

  /** For a player who comes back. Call it when the table has nothing unpublished. */
  recap(table: Table): void {
    if (this.#isClosed) return;
    this.seated(table);
    const { ended } = table.view;
    const isOver = table.isClosed || (ended !== undefined && ended.reason !== "sunk");
    if (isOver) this.#subscription?.unsubscribe();
    this.#writer.replay(encodeRecap(watchTable(this.#hub, table).history, table.view, this.#numbering)).then(
      () => (isOver ? this.close() : ended && this.#seat?.leave()),
      (error) => this.#fail(error),
    );
  }

  /** Relays what the table has just made durable. */
  next(batch: Batch): void {
    const view = this.#guest?.table?.view;
    if (!view) return;
    if (!this.#seat && batch[0]?.type === "started") this.send({ tag: "config", rules: view.rules }, { tag: "ok" });
    this.#write(encodeBatch(batch, view, this.#numbering));
    const { ended } = view;
    if (!ended || !batch.includes(ended)) return;
    // The result is told, so a key now opens a new seat. Only after a win is there time for chat.
    this.#seat?.leave();
    if (ended.reason !== "sunk") this.close();
  }

  complete(): void {
    this.close();
  }

  dismissed(cause: string): void {
    this.turnAway(refuse("dismissed", cause));
  }

  /** Closes with the cause where the protocol has room for one, and otherwise with `bye`. */
  turnAway({ code, message }: Refusal): void {
    if (this.#isClosed) return;
    this.#hub.refusals.next({ protocol: "tcp", code });
    this.#hub.log.info({ address: peerAddress(this.#socket), cause: message }, "closed a TCP connection");
    const lastWords = this.#early ? ({ tag: "bye" } as const) : notice(`Closing the connection: ${message}.`);
    this.close(lastWords, `The gateway closed its connection: ${message}.`);
  }

  /** Hands the seat to another connection of the same player. */
  replace(): void {
    this.#guest = undefined;
    this.#seat = undefined;
    this.close(notice("Another connection has taken this seat with its key."));
  }

  close(lastWords?: ServerMessage, detail = ""): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#stopClock();
    this.#step = undefined;
    this.#subscription?.unsubscribe();
    this.#writer.shut();
    hangUp(this.#socket, makeServerMessages(lastWords ? [lastWords] : []));
    const seat = this.#seat;
    if (!seat) this.#guest?.leaveLobby();
    else if (seat.id !== undefined && seat.table && !seat.table.view.ended) seat.stepAway();
    else seat.leave("disconnected", detail);
  }

  #stopClock(): void {
    clearTimeout(this.#clock);
    this.#clock = undefined;
  }

  #receive(chunk: Buffer): void {
    if (this.#isClosed) return;
    this.#reader.push(chunk);
    try {
      while (!this.#isClosed && (this.#step?.() ?? this.#play()));
    } catch (error) {
      if (error instanceof WireError) this.turnAway(refuse("bad-bytes", error.message));
      else this.#fail(error);
    }
  }

  #play(): boolean {
    const message = this.#reader.read(parseClientMessage);
    if (!message) return false;
    if (message.tag === "message") {
      this.#warn(this.#guest?.say(message.text));
    } else if (!this.#seat) {
      this.#warn(refuse("observer-move", "an observer can only chat"));
    } else if (this.#seat.isHolding) {
      this.#warn(refuse("already-held", "one early move is already held for your turn"));
    } else {
      this.#seat.fire({ cell: message, ifBad: "waste" });
    }
    return true;
  }

  /** Says once, and not for every message of a flood, why something was ignored. */
  #warn(refusal: Refusal | undefined): void {
    if (refusal) this.#hub.refusals.next({ protocol: "tcp", code: refusal.code });
    if (refusal && refusal.code !== this.#lastWarning) {
      this.#hub.ledger.whenDurable(() => this.send(notice(`Ignored: ${refusal.message}.`)));
    }
    this.#lastWarning = refusal?.code;
  }

  #write(bytes: Buffer): void {
    if (this.#isClosed || bytes.length === 0 || this.#writer.send(bytes)) return;
    this.turnAway(refuse("slow-reader", `more than ${this.#hub.limits.unsentBytes} bytes were left unread`));
  }

  #fail(error: unknown): void {
    this.#hub.log.error({ err: error }, "a TCP connection failed");
    this.turnAway(refuse("internal", "the gateway failed; its log says why"));
  }
}
