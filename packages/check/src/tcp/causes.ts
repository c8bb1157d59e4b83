import { type Parser, Reader, WORD_BYTES } from "@battleship/tcp/wire";

export const MISSING_FLUSH = "a missing flush(), or a read of something that the protocol does not send";
export const SWAPPED = "row and column are swapped: the row comes first, and 0 is horizontal";
export const PLAIN_UTF8 =
  "plain UTF-8 in place of Java's modified UTF-8, where NUL is C0 80 and an emoji is two 3-byte surrogates";

/** This reader and the `padded` ones each expect one usual mistake. If one can read the bytes, that is the cause. */
class IntForShort extends Reader {
  override short(name: string, least?: number): number {
    this.byte(name, 0, 0);
    this.byte(name, 0, 0);
    return super.short(name, least);
  }
}

function padded(zeros: number): Reader {
  return new (class extends Reader {
    override byte(name: string, least?: number, most?: number): number {
      for (let count = 0; count < zeros; count++) super.byte(name, 0, 0);
      return super.byte(name, least, most);
    }
  })();
}

/** Says which usual mistake would explain these bytes, which begin with one message. */
export function diagnose(parser: Parser<unknown>, bytes: Buffer): string | undefined {
  if (bytes.indexOf(WORD_BYTES.broadcast, 1) > 0 && !reads(new Reader(), parser, bytes)) {
    return "a broadcast in the middle of another message: two threads write to one stream, so hold a lock for each whole message";
  }
  const honest = reads(new Reader(), parser, bytes);
  const mistakes: [Reader, string][] = [
    [new IntForShort(), "writeInt where the protocol has writeShort: four bytes in place of two"],
    [padded(3), "writeInt where the protocol has writeByte: four bytes in place of one"],
    [padded(1), "writeShort or writeChar where the protocol has writeByte: two bytes in place of one"],
  ];
  const mistake = mistakes.find(([reader]) => reads(reader, parser, bytes) > honest);
  if (mistake) return mistake[1];
  if (/^(\0?[ -~]){4}/.test(bytes.toString("latin1", 0, 8)) && bytes[1] !== undefined && bytes[1] >= 0x20 && !honest) {
    return "text without its two-byte length: use writeUTF, not writeBytes, writeChars or println";
  }
  return undefined;
}

/** The length of the first message as this reader sees it, or 0 if it finds no whole message. */
function reads(reader: Reader, parser: Parser<unknown>, bytes: Buffer): number {
  reader.push(bytes);
  try {
    return reader.read(parser) === undefined ? 0 : bytes.length - reader.unread.length;
  } catch {
    return 0;
  }
}
