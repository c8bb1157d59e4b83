import type { Socket } from "node:net";
import { type Refusal, refuse } from "@battleship/core";
import type { Hub } from "@battleship/hub";
import { Deadline, hangUp, type Network, peerAddress } from "@battleship/sockets";
import { EarlyChat } from "./early-chat.ts";
import { MessageStream, type StreamListener } from "./message-stream.ts";
import { notice } from "./news.ts";
import { DelayingWriter, type ResultDelay } from "./result-delay.ts";
import { CLOSING, makeServerMessages, type Parser, type ServerMessage, type Welcome, WireError } from "./wire/index.ts";

/** What the gateway gives the CSE 132 adapter. */
export interface TcpContext {
  readonly hub: Hub;
  readonly network: Network;
  readonly resultDelay: ResultDelay;
  /** For a connection that another gateway passed on: whether it closed because that gateway was lost. */
  wasCutOff?(socket: Socket): Promise<boolean> | undefined;
}

/** A CSE 132 client's socket, from its hello to its close. It knows nothing of seats or matches: `Connection` adds those. */
export abstract class ClientSocket implements StreamListener {
  protected readonly context: TcpContext;
  protected readonly socket: Socket;
  protected readonly stream: MessageStream;
  protected readonly writer: DelayingWriter;
  /** Collects chat until the handshake is over, and is gone from then on. */
  protected earlyChat: EarlyChat | undefined = new EarlyChat();
  #handshakeClock: Deadline | undefined;
  #isClosed = false;

  constructor(context: TcpContext, socket: Socket) {
    this.context = context;
    this.socket = socket;
    this.writer = new DelayingWriter(context.network, socket, this.address, context.hub.limits.unsentBytes);
    this.stream = new MessageStream(socket, this);
  }

  get address(): string {
    return peerAddress(this.socket);
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Reads one message of the handshake, and turns the client away unless it comes in time. */
  ask<Message>(what: string, ms: number, parser: Parser<Message>, handle: (message: Message) => void): void {
    const late = (): void => this.turnAway(refuse("timeout", `no ${what} came within ${ms / 1000} s`));
    this.#handshakeClock = new Deadline(ms, late);
    this.stream.expect({
      parser,
      handle: (message) => {
        this.#stopHandshakeClock();
        this.stream.hold();
        handle(message);
      },
    });
  }

  /** Ends the handshake with this message. From here on the client hears chat. */
  admit(verdict: Welcome | ServerMessage): void {
    const missed = this.earlyChat?.messages() ?? [];
    this.earlyChat = undefined;
    this.send(verdict, ...missed);
  }

  send(...messages: (Welcome | ServerMessage)[]): void {
    this.write(makeServerMessages(messages));
  }

  /** Closes the connection, logs why, and tells the client why if the handshake is over. */
  turnAway({ code, message }: Refusal): void {
    if (this.#isClosed) return;
    const { hub } = this.context;
    hub.countRefusal("tcp", code);
    hub.log.info({ address: this.address, cause: message }, "closed a TCP connection");
    this.close(this.farewell(`${CLOSING}${message}.`), `The gateway closed its connection: ${message}.`);
  }

  /** `detail` is what the others in its match are told. */
  abstract close(lastWords?: ServerMessage, detail?: string): void;

  failed(error: unknown): void {
    if (error instanceof WireError) {
      this.turnAway(refuse("bad-bytes", error.message));
      return;
    }
    this.context.hub.log.error({ err: error }, "a TCP connection failed");
    this.turnAway(refuse("internal", "the gateway failed; its log says why"));
  }

  waitForShare(): Promise<void> {
    return this.context.network.queue.turn(this.address, "flood");
  }

  /** During the handshake the protocol has no place for an explanation, only for `bye`. */
  protected farewell(explanation: string): ServerMessage {
    return this.earlyChat ? { tag: "bye" } : notice(explanation);
  }

  protected write(output: Buffer | string): void {
    if (this.#isClosed || output.length === 0 || this.writer.send(output)) return;
    this.turnAway(refuse("slow-reader", `more than ${this.context.hub.limits.unsentBytes} bytes were left unread`));
  }

  /** Reads and writes nothing more, but leaves the socket open. */
  protected fallSilent(): void {
    this.#isClosed = true;
    this.#stopHandshakeClock();
    this.stream.discard();
    this.writer.shut();
  }

  protected hangUp(lastWords: ServerMessage | undefined): void {
    hangUp(this.socket, lastWords && makeServerMessages([lastWords]));
  }

  #stopHandshakeClock(): void {
    this.#handshakeClock?.stop();
    this.#handshakeClock = undefined;
  }
}
