import { makeServerMessages, Writer } from "@battleship/tcp/wire";
import { expect, test, vi } from "vitest";
import { reportAsLines } from "../src/index.ts";
import { checked, faultIn, untested } from "./outcome.ts";
import { openReferee } from "./referee.ts";

// These checks spend most of their time waiting, so all of them run side by side.
vi.setConfig({ maxConcurrency: 12 });

async function run(quirks, options) {
  const { port, stop } = await openReferee(quirks);
  return checked("tcp-server", port, options).finally(stop);
}

const whole = (message) => makeServerMessages([message]);
const changing = (tag, change) => ({
  alter: (message, to) => (message.tag === tag ? { ...message, ...change(message, to) } : message),
});
const writing = (tag, write) => ({
  bytes: (message) => (message.tag === tag ? write(message, new Writer().word(tag)) : whole(message)),
});

function interleaving() {
  let isStormy = false;
  return {
    bytes(message) {
      isStormy ||= message.text === "line 0";
      const bytes = whole(message);
      if (!isStormy || message.tag !== "PlayerFires") return bytes;
      isStormy = false;
      return Buffer.concat([
        bytes.subarray(0, 18),
        whole({ tag: "broadcast", from: "a", text: "b" }),
        bytes.subarray(18),
      ]);
    },
  };
}

const FAULTS = [
  [
    "handshake",
    { bytes: (message) => (message.tag === "welcome" ? Buffer.from("Welcome!\n") : whole(message)) },
    /writeUTF/,
  ],
  ["handshake", { bytes: () => Buffer.alloc(0) }, /flush/],
  ["roles", changing("welcome", ({ role }) => ({ role: role && 1 }))],
  [
    "roles",
    {
      bytes: (message) =>
        message.tag === "welcome" ? new Writer().string("s").short(0).short(message.role).bytes() : whole(message),
    },
    /writeInt.*writeByte/,
  ],
  [
    "config",
    writing("config", (_, out) => out.short(0).short(10).short(0).short(10).byte(1).byte(2).bytes()),
    /writeInt.*writeShort/,
  ],
  ["config", changing("config", ({ rules }, to) => ({ rules: { ...rules, rows: 9 + to.number } }))],
  ["placement", changing("ok", () => ({ tag: "bye" }))],
  ["turns", changing("PlayerTurn", (_, to) => ({ player: to.number || 1 }))],
  ["turn-order", { firstTurn: 2 }],
  ["result", changing("PlayerFires", ({ row, col }) => ({ row: col, col: row })), /swapped/],
  [
    "result",
    writing("PlayerFires", ({ player, row, col }, out) =>
      out.byte(player).short(0).short(row).short(0).short(col).word("miss").word("notsunk").word("nowin").bytes(),
    ),
    /writeInt.*writeShort/,
  ],
  ["miss", changing("PlayerFires", () => ({ hit: true }))],
  ["hit", changing("PlayerFires", () => ({ hit: false }))],
  ["sunk", changing("PlayerFires", () => ({ sunk: false }))],
  ["win", changing("PlayerFires", () => ({ win: false }))],
  ["split-writes", { needsWholeWrites: true }],
  ["chat", { chat: "never" }],
  ["chat", changing("broadcast", () => ({ from: "Player" }))],
  ["chat-at-once", { chat: "late" }, /thread/],
  [
    "non-ascii",
    writing("broadcast", ({ from, text }, out) =>
      Buffer.concat([out.string(from).short(Buffer.byteLength(text)).bytes(), Buffer.from(text)]),
    ),
    /plain UTF-8/,
  ],
  ["whole-messages", interleaving(), /middle of another/],
  ["repeated-move", { hangsUpOnRepeat: true }],
  ["observer", { noObservers: true }],
  ["placement-overlap", { allows: /overlaps/ }],
  ["placement-off-board", { allows: /leaves/ }],
  ["password", { anyPassword: true }],
];

test("every case has a fault below", () => expect(untested("tcp-server", FAULTS)).toEqual([]));

test.concurrent.for(FAULTS)("a server with just one fault is caught by %s (%#)", async ([name, quirks, cause]) => {
  const report = await run(quirks);
  expect(report).toMatchObject(faultIn("tcp-server", name));
  if (cause) expect(report.verdict(name).cause).toMatch(cause);
});

test.concurrent.each([
  ["the classic rules", {}],
  [
    "another board, with an unsorted fleet and a ship of length 1",
    { rules: { rows: 15, cols: 20, ships: [1, 4, 2, 7] } },
  ],
  ["greeting nobody until both are there", { waitsForBoth: true }],
  ["another shot after a hit, and a turn after the win", { againAfterHit: true, turnAfterWin: true }],
])("a right server passes with %s", async (_, quirks) => {
  expect(await run(quirks)).toMatchObject({ outcome: "conforms", failed: [], notRun: [] });
});

test.concurrent.each([
  [undefined, "relayed at once"],
  ["late", "relayed eventually"],
  ["never", "not relayed"],
])("chat that is %s is graded %s", async (chat, grade) => {
  expect((await run({ chat }, { only: ["chat"] })).remarks).toEqual([`Chat is ${grade}.`]);
});

test.concurrent.each([
  ["roles", changing("welcome", ({ role }) => ({ role: role && 1 }))],
  ["turns", { omits: ({ tag, player }, to) => tag === "PlayerTurn" && to.number === 3 - player }],
  ["turns", changing("PlayerTurn", (_, to) => ({ player: to.number || 1 }))],
  ["result", { omits: ({ tag, player }, to) => tag === "PlayerFires" && to.number === 3 - player }],
  ["result", changing("PlayerFires", ({ player }) => ({ player: 3 - player }))],
])("a fault in %s leaves the cases that do not depend on it to be judged (%#)", async (name, quirks) => {
  const { failed, notRun } = await run(quirks, {
    only: ["roles", "turns", "result", "hit", "sunk", "win", "chat-at-once", "password"],
  });
  expect([failed, notRun]).toEqual([[name], []]);
});

test.concurrent("a player who is still waiting when the checker ends the match is not held against the server", async () => {
  const forFirst = (message) => whole(message.tag === "config" ? { tag: "ok" } : message);
  const bytes = (message, to) => (to.number === 2 ? Buffer.alloc(0) : forFirst(message));
  expect((await run({ bytes }, { timeoutMs: 20_000, only: ["handshake", "config", "password"] })).failed).toEqual([
    "config",
  ]);
});

test.concurrent("a failure shows the bytes, named, with a caret at the first wrong one", async () => {
  const lines = reportAsLines(
    await run(
      changing("PlayerFires", () => ({ sunk: true })),
      { only: ["sunk"] },
    ),
  );
  const caret = lines.findIndex((line) => line.endsWith("^^"));
  expect(lines[caret - 1]).toMatch(/00 04 73 75 6e 6b +sunk = "sunk"/);
  expect(lines[caret].indexOf("^^")).toBe(lines[caret - 1].indexOf("04 73"));
});

test.concurrent.each([
  ["serves one match", { oneGame: true }, "unchecked", [], /after one match/, "observer"],
  ["dies on chat", { diesOnChat: true }, "breaks", ["chat"], /on the case chat/, "observer"],
  ["stops at its first bye", { diesOnBye: true }, "unchecked", [], /on the case placement-overlap/, "password"],
])("of a server that %s, the rest is not run", async (_, quirks, outcome, failed, remark, later) => {
  expect(await run(quirks)).toMatchObject({
    outcome,
    failed,
    notRun: expect.arrayContaining([later]),
    remarks: expect.arrayContaining([expect.stringMatching(remark)]),
  });
});
