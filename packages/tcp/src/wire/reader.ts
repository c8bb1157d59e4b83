import { MUtf8Decoder } from "mutf-8";
import { MAX_STRING_BYTES, WORD_BYTES, type Word } from "./writer.ts";

const decoder = new MUtf8Decoder("mutf-8", { fatal: true, ignoreBOM: true });
const NOTHING = Buffer.alloc(0);

/** Thrown, and always caught, to leave a message that has not all come yet. One instance costs no stack trace. */
const INCOMPLETE = new Error("the message is incomplete");

/** The peer sent bytes that the protocol does not allow. */
export class WireError extends Error {
  readonly field: string;
  /** The first wrong byte, counted from the start of its message. */
  readonly offset: number;

  constructor(field: string, offset: number, expected: string) {
    super(`expected ${expected} for the ${field}, at byte ${offset} of the message`);
    this.field = field;
    this.offset = offset;
  }
}

/** Where one field lies in its message. */
export interface Field {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly value: string | number;
}

/** Reads one whole message. It may run again from the top when more bytes come, so it must only read. */
export type Parser<Message> = (reader: Reader) => Message;

/** Java's `DataInputStream` without the blocking: bytes go in as they come, whole messages come out. */
export class Reader {
  /** Set this to a list to have the fields of the latest attempt noted in it. */
  fields: Field[] | undefined;
  #buffer: Buffer = NOTHING;
  #start = 0;
  #at = 0;
  #end = 0;

  /** What has come and is not yet part of a whole message. */
  get unread(): Buffer {
    return this.#buffer.subarray(this.#start, this.#end);
  }

  push(chunk: Buffer): void {
    if (this.#start === this.#end) {
      this.#keep(chunk, chunk.length);
      return;
    }
    // Doubling keeps a long string that comes a byte at a time linear.
    if (this.#end + chunk.length > this.#buffer.length) {
      const { unread } = this;
      const larger = Buffer.allocUnsafe(2 * unread.length + chunk.length);
      this.#keep(larger, unread.copy(larger));
    }
    this.#end += chunk.copy(this.#buffer, this.#end);
  }

  /** Gives the next message, or nothing until all of it has come. Throws a `WireError`. */
  read<Message>(parse: Parser<Message>): Message | undefined {
    this.fields?.splice(0);
    if (this.#start === this.#end) return undefined;
    this.#at = this.#start;
    try {
      const message = parse(this);
      if (this.#at === this.#end) this.#keep(NOTHING, 0);
      else this.#start = this.#at;
      return message;
    } catch (error) {
      if (error === INCOMPLETE) return undefined;
      throw error;
    }
  }

  byte(name: string, least = -128, most = 127): number {
    const from = this.#take(1);
    return this.#inRange(name, from, this.#buffer.readInt8(from), least, most);
  }

  short(name: string, least = -32768): number {
    const from = this.#take(2);
    return this.#inRange(name, from, this.#buffer.readInt16BE(from), least, 32767);
  }

  string(name: string, maxBytes = MAX_STRING_BYTES): string {
    const from = this.#take(2);
    const length = this.#buffer.readUInt16BE(from);
    if (length > maxBytes) throw new WireError(name, from - this.#start, `at most ${maxBytes} bytes, not ${length},`);
    const bytes = this.#buffer.subarray(this.#take(length), this.#at);
    try {
      return this.#note(name, from, decoder.decode(bytes));
    } catch {
      const odd = bytes.findIndex((byte) => byte === 0 || byte >= 0x80);
      const plain = bytes.findIndex((byte) => byte === 0 || byte >= 0xf0);
      throw new WireError(name, from + 2 + (plain < 0 ? odd : plain) - this.#start, "modified UTF-8");
    }
  }

  /** One of the protocol's own strings. It fails at the first wrong byte, without waiting for the rest. */
  word<Option extends Word>(name: string, options: readonly Option[]): Option {
    const from = this.#at;
    let furthest = 0;
    for (const option of options) {
      const bytes = WORD_BYTES[option];
      let same = 0;
      while (same < bytes.length && from + same < this.#end && this.#buffer[from + same] === bytes[same]) same++;
      if (same === bytes.length) return this.#note(name, this.#take(same), option);
      furthest = Math.max(furthest, same);
    }
    if (from + furthest === this.#end) throw INCOMPLETE;
    throw new WireError(name, from + furthest - this.#start, options.map((option) => `"${option}"`).join(" or "));
  }

  #take(count: number): number {
    if (this.#at + count > this.#end) throw INCOMPLETE;
    this.#at += count;
    return this.#at - count;
  }

  #inRange(name: string, from: number, value: number, least: number, most: number): number {
    if (value >= least && value <= most) return this.#note(name, from, value);
    throw new WireError(name, from - this.#start, `${least} to ${most}, not ${value},`);
  }

  #note<Value extends Field["value"]>(name: string, from: number, value: Value): Value {
    this.fields?.push({ name, start: from - this.#start, end: this.#at - this.#start, value });
    return value;
  }

  #keep(buffer: Buffer, length: number): void {
    this.#buffer = buffer;
    this.#start = 0;
    this.#end = length;
  }
}
