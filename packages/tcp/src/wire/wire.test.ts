import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  helloParser,
  makeClientMessage,
  makeHello,
  makePlacement,
  makeServerMessages,
  parseClientMessage,
  parseServerMessage,
  parseWelcome,
  placementParser,
  Reader,
  WireError,
} from "./index.ts";

/** Bytes spelled out by hand: a string is ASCII with its length before it, and an array is raw. */
const bytes = (...parts) =>
  Buffer.concat(parts.map((part) => Buffer.from(Array.isArray(part) ? part : [0, part.length, ...Buffer.from(part)])));
const fromServer = (message) => makeServerMessages([message]);

const MESSAGES = [
  ["hello", makeHello, helloParser(), { name: "ada", password: "xyzzy", role: "player" }, bytes("ada", "xyzzy", [1])],
  ["an observer's hello", makeHello, helloParser(), { name: "", password: "", role: "observer" }, bytes("", "", [0])],
  ["welcome", fromServer, parseWelcome, { tag: "welcome", server: "s", role: 2 }, bytes("s", [2])],
  ["bye for a welcome", fromServer, parseWelcome, { tag: "bye" }, bytes("bye")],
  [
    "config",
    fromServer,
    parseServerMessage,
    { tag: "config", rules: { rows: 300, cols: 15, ships: [1, 5] } },
    bytes("config", [1, 44, 0, 15, 2, 1, 5]),
  ],
  [
    "placement",
    makePlacement,
    placementParser(2),
    [
      { row: 1, col: 2, vertical: true },
      { row: 3, col: 256, vertical: false },
    ],
    bytes([1, 0, 1, 0, 2, 0, 0, 3, 1, 0]),
  ],
  ["ok", fromServer, parseServerMessage, { tag: "ok" }, bytes("ok")],
  ["turn", fromServer, parseServerMessage, { tag: "PlayerTurn", player: 1 }, bytes("PlayerTurn", [1])],
  ["move", makeClientMessage, parseClientMessage, { tag: "move", row: -1, col: 7 }, bytes("move", [255, 255, 0, 7])],
  [
    "a miss",
    fromServer,
    parseServerMessage,
    { tag: "PlayerFires", player: 2, row: 3, col: 4, hit: false, sunk: false, win: false },
    bytes("PlayerFires", [2, 0, 3, 0, 4], "miss", "notsunk", "nowin"),
  ],
  [
    "a win",
    fromServer,
    parseServerMessage,
    { tag: "PlayerFires", player: 1, row: 0, col: 9, hit: true, sunk: true, win: true },
    bytes("PlayerFires", [1, 0, 0, 0, 9], "hit", "sunk", "win"),
  ],
  [
    "chat with NUL and an emoji",
    makeClientMessage,
    parseClientMessage,
    { tag: "message", text: "\0🚢" },
    bytes("message", [0, 8, 0xc0, 0x80, 0xed, 0xa0, 0xbd, 0xed, 0xba, 0xa2]),
  ],
  [
    "chat that begins with U+FEFF",
    makeClientMessage,
    parseClientMessage,
    { tag: "message", text: "\ufeff" },
    bytes("message", [0, 3, 0xef, 0xbb, 0xbf]),
  ],
  [
    "broadcast",
    fromServer,
    parseServerMessage,
    { tag: "broadcast", from: "ada", text: "" },
    bytes("broadcast", "ada", ""),
  ],
];

function readAll(parser, chunks) {
  const reader = new Reader();
  const messages = [];
  for (const chunk of chunks) {
    reader.push(chunk);
    for (let message = reader.read(parser); message !== undefined; message = reader.read(parser))
      messages.push(message);
  }
  return messages;
}

const oneByOne = (buffer) => [...buffer].map((byte) => Buffer.of(byte));

describe.each(MESSAGES)("%s", (_, make, parser, message, wire) => {
  test("is written as Java writes it", () => expect(make(message)).toEqual(wire));
  test("is read whole", () => expect(readAll(parser, [wire])).toEqual([message]));
  test("is read byte by byte, and not before its last", () => {
    expect(readAll(parser, oneByOne(wire))).toEqual([message]);
    expect(readAll(parser, oneByOne(wire).slice(0, -1))).toEqual([]);
  });
  test("is read when run together", () => {
    expect(readAll(parser, [Buffer.concat([wire, wire, wire.subarray(0, 1)]), wire.subarray(1)])).toEqual([
      message,
      message,
      message,
    ]);
  });
});

test.each([
  ["an unknown tag", parseClientMessage, bytes("mode"), 4, /"move" or "message"/],
  ["a tag that is far too long, at once", parseClientMessage, Buffer.from("G"), 0, /tag/],
  ["a role of 2", helloParser(), bytes("a", "b", [2]), 6, /0 to 1, not 2/],
  ["plain UTF-8", parseClientMessage, bytes("message", [0, 5, 0x61, 0xf0, 0x9f, 0x9a, 0xa2]), 12, /modified UTF-8/],
  ["a name over its limit, at once", helloParser(10), bytes([0, 11]), 0, /at most 10 bytes/],
])("refuses %s", (_, parser, wire, offset, cause) => {
  expect(() => readAll(parser, [wire])).toThrow(
    expect.objectContaining({ offset, message: expect.stringMatching(cause) }),
  );
});

test("the longest string passes a byte at a time, and a longer one cannot be written", () => {
  const message = { tag: "message", text: "x".repeat(65_535) };
  expect(readAll(parseClientMessage, oneByOne(makeClientMessage(message)))).toEqual([message]);
  expect(() => makeClientMessage({ ...message, text: `${message.text}x` })).toThrow(RangeError);
});

test("any text comes back as it went, lone surrogates too", () => {
  const texts = fc.array(fc.nat(0xffff)).map((units) => String.fromCharCode(...units));
  fc.assert(
    fc.property(texts, (text) => {
      expect(readAll(parseClientMessage, [makeClientMessage({ tag: "message", text })])[0].text).toBe(text);
    }),
    { seed: 3 },
  );
});

test("random and mutated bytes give messages or a WireError, however they are split", () => {
  const outcome = (parser, chunks) => {
    try {
      return readAll(parser, chunks);
    } catch (error) {
      expect(error).toBeInstanceOf(WireError);
      return error.offset;
    }
  };
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...MESSAGES), edits, fc.uint8Array(), ([, , parser, , wire], changes, noise) => {
      const mutant = Buffer.concat([wire, noise]);
      for (const [at, byte] of changes) mutant[at % mutant.length] = byte;
      expect(outcome(parser, oneByOne(mutant))).toEqual(outcome(parser, [mutant]));
    }),
    { seed: 4, numRuns: 2000 },
  );
});
