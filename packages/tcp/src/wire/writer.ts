import { MUtf8Encoder } from "mutf-8";

export const MAX_STRING_BYTES = 0xffff;

const encoder = new MUtf8Encoder();

/** A `string` on the wire: its byte count, then modified UTF-8. Throws if it is too long to count. */
function encodeString(text: string): Uint8Array {
  const bytes = encoder.encode(text);
  if (bytes.length > MAX_STRING_BYTES) throw new RangeError(`a string holds at most ${MAX_STRING_BYTES} bytes`);
  const counted = new Uint8Array(2 + bytes.length);
  counted.set([bytes.length >> 8, bytes.length]);
  counted.set(bytes, 2);
  return counted;
}

const WORDS = [
  "config",
  "ok",
  "bye",
  "PlayerTurn",
  "PlayerFires",
  "broadcast",
  "move",
  "message",
  "hit",
  "miss",
  "sunk",
  "notsunk",
  "win",
  "nowin",
] as const;

/** A string that the protocol itself fixes. */
export type Word = (typeof WORDS)[number];

export const WORD_BYTES = Object.fromEntries(WORDS.map((word) => [word, encodeString(word)])) as Record<
  Word,
  Uint8Array
>;

/** Java's `DataOutputStream`, into one buffer. */
export class Writer {
  #buffer = Buffer.allocUnsafe(64);
  #length = 0;

  byte(value: number): this {
    this.#length = this.#reserve(1).writeInt8(value, this.#length);
    return this;
  }

  short(value: number): this {
    this.#length = this.#reserve(2).writeInt16BE(value, this.#length);
    return this;
  }

  string(text: string): this {
    return this.#append(encodeString(text));
  }

  word(word: Word): this {
    return this.#append(WORD_BYTES[word]);
  }

  bytes(): Buffer {
    return this.#buffer.subarray(0, this.#length);
  }

  #append(bytes: Uint8Array): this {
    this.#reserve(bytes.length).set(bytes, this.#length);
    this.#length += bytes.length;
    return this;
  }

  #reserve(count: number): Buffer {
    if (this.#length + count > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(2 * (this.#length + count));
      this.#buffer.copy(larger, 0, 0, this.#length);
      this.#buffer = larger;
    }
    return this.#buffer;
  }
}
