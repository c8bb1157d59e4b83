import { once } from "node:events";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunningProgram } from "@battleship/programs";
import { MessageStream } from "@battleship/tcp/stream";
import { type Parser, WireError } from "@battleship/tcp/wire";
import { Breach, type Evidence } from "../findings.ts";
import { diagnose, MISSING_FLUSH, PLAIN_UTF8 } from "./causes.ts";
import { dump, firstDifference } from "./dump.ts";

/** How long we wait for the rest of a faulty message, so that the report can show all of it. */
const SETTLE_MS = 60;
const TRICKLE_MS = 3;

interface Message {
  readonly parser: Parser<unknown>;
  readonly bytes: Buffer;
}

/** One connection to the student's program, which keeps enough of the traffic to show what went wrong. */
export class Connection {
  readonly #socket: Socket;
  readonly #timeoutMs: number;
  readonly #stream: MessageStream;
  readonly #program: RunningProgram | undefined;
  #sent: Message | undefined;
  #taken: Message | undefined;
  #didWeClose = false;

  constructor(socket: Socket, timeoutMs: number, program: RunningProgram | undefined) {
    this.#program = program;
    this.#socket = socket;
    this.#timeoutMs = timeoutMs;
    this.#stream = new MessageStream(socket);
  }

  get hasHeardAnything(): boolean {
    return this.#socket.bytesRead > 0;
  }

  /** Whether it is open, and no part of a message is waiting. */
  get isQuiet(): boolean {
    return !this.isEnded && this.#stream.unread.length === 0;
  }

  /** Whether the program is known to be waiting, and not at work. */
  get isAsleep(): boolean {
    return this.#program?.isAsleep ?? false;
  }

  get isEnded(): boolean {
    return this.#stream.isEnded;
  }

  send(parser: Parser<unknown>, bytes: Buffer): void {
    this.#sent = { parser, bytes };
    if (this.#socket.writable) this.#socket.write(bytes);
  }

  /** Sends one byte at a time, as the course's own client does. */
  async trickle(parser: Parser<unknown>, bytes: Buffer): Promise<void> {
    for (const byte of bytes) {
      this.send(parser, Buffer.of(byte));
      await sleep(TRICKLE_MS);
    }
    this.#sent = { parser, bytes };
  }

  deadline(ms = this.#timeoutMs): number {
    return Date.now() + ms;
  }

  /** The next message, or nothing at the deadline or the close. Wrong bytes are a `Breach`. */
  async poll<Value>(parser: Parser<Value>, expected: string, deadline = this.deadline()): Promise<Value | undefined> {
    try {
      const taken = await this.#stream.next(parser, Math.max(0, deadline - Date.now()));
      if (taken) this.#taken = { parser, bytes: taken.bytes };
      return taken?.message;
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      await sleep(SETTLE_MS);
      throw this.#unreadable(parser, error.message, expected, error.offset);
    }
  }

  /** Like `poll`, but silence or a closed connection is a `Breach` too. */
  async take<Value>(parser: Parser<Value>, expected: string, deadline?: number): Promise<Value> {
    const message = await this.poll(parser, expected, deadline);
    if (message !== undefined) return message;
    // A breach on one connection ends the scenario and closes the others. What they were waiting for is not a breach too.
    if (this.#didWeClose) throw new Error("the checker has closed this connection");
    const what = this.#stream.unread.length > 0 ? "the rest of the message" : "a message";
    const problem = this.isEnded
      ? `it closed the connection in place of ${what}`
      : `${what} did not come within ${this.#timeoutMs / 1000} s`;
    throw new Breach({
      ...this.#unreadable(parser, problem, expected).evidence,
      timedOut: !(this.isEnded || this.isAsleep) || undefined,
    });
  }

  /** Evidence against the message just taken, which could be read but is wrong. */
  async against(problem: string, expected: string | Buffer, cause?: string): Promise<Evidence> {
    await sleep(SETTLE_MS);
    const { parser, bytes } = this.#taken ?? { parser: () => undefined };
    return this.compare(problem, parser, expected, bytes, this.#diagnoseTaken() ?? cause);
  }

  compare(
    problem: string,
    parser: Parser<unknown>,
    expected: string | Buffer,
    came?: Buffer,
    cause?: string,
  ): Evidence {
    const isExact = typeof expected !== "string";
    return {
      problem,
      sent: this.#sent && dump(this.#sent.parser, this.#sent.bytes),
      expected: isExact ? dump(parser, expected) : expected,
      came: came ? dump(parser, came, isExact ? firstDifference(came, expected) : undefined) : "nothing",
      cause,
    };
  }

  /** Lets the last message connect, and the peer close first if it will. */
  async finish(): Promise<void> {
    if (this.#socket.destroyed) return;
    await once(this.#socket.end(), "close", { signal: AbortSignal.timeout(500) }).catch(() => this.#socket.destroy());
  }

  /** A reset leaves the server's port free at once for its next copy. */
  close(): void {
    this.#didWeClose = true;
    if (!this.#socket.destroyed) this.#socket.resetAndDestroy();
  }

  #unreadable(parser: Parser<unknown>, problem: string, expected: string, wrongAt?: number): Breach {
    const bytes = this.#stream.unread;
    const usual = problem.includes("UTF-8") ? PLAIN_UTF8 : wrongAt === undefined && !this.isEnded && MISSING_FLUSH;
    // A message with fields that are too wide often parses, and then its leftover bytes spoil the next one.
    const cause = diagnose(parser, bytes) ?? this.#diagnoseTaken() ?? (usual || undefined);
    return new Breach({
      ...this.compare(problem, parser, expected, undefined, cause),
      came: dump(parser, bytes, wrongAt),
    });
  }

  #diagnoseTaken(): string | undefined {
    return this.#taken && diagnose(this.#taken.parser, Buffer.concat([this.#taken.bytes, this.#stream.unread]));
  }
}
