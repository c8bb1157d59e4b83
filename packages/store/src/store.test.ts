import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLASSIC, foldEvents, randomBelow, seededRandom, startMatch, summarize } from "@battleship/core";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, onTestFinished, test } from "vitest";
import { JOURNAL_FILE, openStore } from "./index.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "data");
}

/** Writes matches as the hub would, and remembers what it wrote. */
function scribe(journal) {
  const written = new Map();
  const record = (id, room) => ({ room, fleets: [null, null], summary: summarize(foldEvents(written.get(id))) });
  const next = (id, fields) => {
    const event = { match: id, seq: written.get(id).length + 1, at: 1000, ...fields };
    written.get(id).push(event);
    return event;
  };
  return {
    written,
    start(id, room = "") {
      written.set(id, [startMatch(id, CLASSIC, Array(2).fill({ name: "a\0b", protocol: "tcp" }), 0)]);
      journal.commit({ matches: [record(id, room)], batches: [written.get(id).slice()], seats: [] });
    },
    chat(...ids) {
      const lines = (id) => Array.from({ length: 20 }, () => next(id, { type: "chat", from: "", text: "\0\ud800" }));
      journal.commit({ matches: [], batches: ids.map(lines), seats: [] });
    },
    end(id, at = 1000) {
      const ended = next(id, { type: "ended", winner: 1, reason: "resigned", detail: "", fleets: [null, null], at });
      journal.commit({ matches: [record(id, "")], batches: [[ended]], seats: [] });
    },
  };
}

const eventsOf = (journal, id, after = 0) => [...journal.events(id, after)].flat();

function sql(folder, statement) {
  const db = new DatabaseSync(join(folder, JOURNAL_FILE));
  const rows = db.prepare(statement).all();
  db.close();
  return rows;
}

test("every event reads back once, wherever it is filed, also from a copy taken as in a crash", () => {
  const folder = scratch();
  const store = openStore(folder);
  const { start, chat, end, written } = scribe(store.journal);
  const random = seededRandom(1);
  for (const id of ["idle", "busy", "a", "b", "c"]) start(id);
  for (let round = 0; round < 700; round++) {
    chat("busy", "abc"[randomBelow(random, 3)]);
    if (round === 300) end("a");
  }
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  const recovered = openStore(copy);
  for (const { journal } of [store, recovered]) {
    for (const [id, events] of written) expect(eventsOf(journal, id)).toEqual(events);
    expect(eventsOf(journal, "busy", 2345)).toEqual(written.get("busy").slice(2345));
    expect(journal.liveMatches().map(({ summary }) => summary.id)).toEqual(["idle", "busy", "b", "c"]);
  }
  // The idle match must not have pinned the whole log.
  expect(sql(folder, "SELECT n FROM log").length).toBeLessThan(400);
  store.close();
  recovered.close();
});

test("lists a room newest first, by status and by page", () => {
  const { journal, close } = openStore(scratch());
  const { start, end } = scribe(journal);
  for (const id of "abcd") start(id);
  start("e", "\0other");
  end("b");
  const list = (query) =>
    journal
      .list({ room: "", limit: 9, ...query })
      .map(({ id }) => id)
      .join("");
  expect([list(), list({ status: "live" }), list({ status: "ended" })]).toEqual(["dcba", "dca", "b"]);
  expect([list({ limit: 2 }), list({ cursor: "c" }), list({ room: "\0other" })]).toEqual(["dc", "ba", "e"]);
  close();
});

test("pruning takes old finished matches with their pages and seats, and nothing else", () => {
  const folder = scratch();
  const { journal, close } = openStore(folder);
  const { start, end } = scribe(journal);
  for (const id of ["old", "new", "live"]) start(id);
  end("old", 99);
  end("new", 100);
  journal.commit({ matches: [], batches: [], seats: [{ state: "retired", record: { id: "seat", match: "old" } }] });
  expect(journal.prune(100, 10)).toBe(1);
  expect([journal.match("old"), journal.seat("seat")]).toEqual([undefined, undefined]);
  expect(journal.list({ room: "", limit: 9 })).toHaveLength(2);
  expect(sql(folder, "SELECT * FROM pages")).toHaveLength(1);
  close();
});

test("the folder is private, and has one gateway at a time", () => {
  const folder = scratch();
  const first = openStore(folder);
  expect([statSync(folder).mode & 0o777, statSync(join(folder, JOURNAL_FILE)).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(() => openStore(folder)).toThrow(/another gateway is using/);
  first.close();
  openStore(folder).close();
});

const overwrite = (change) => (folder) =>
  writeFileSync(join(folder, JOURNAL_FILE), change(readFileSync(join(folder, JOURNAL_FILE))));

test.each([
  ["a newer format", (folder) => sql(folder, "PRAGMA user_version = 99"), /format 99, newer/],
  ["another program's database", (folder) => sql(folder, "PRAGMA application_id = 7"), /another program's/],
  ["a text file", overwrite(() => "my notes\n".repeat(100)), /damaged/],
  ["a file cut short", overwrite((bytes) => bytes.subarray(0, 12_000)), /damaged/],
  ["a file with a page overwritten", overwrite((bytes) => bytes.fill(7, 8192, 12_288)), /damaged/],
  ["a live match without its events", (folder) => sql(folder, "DELETE FROM pages"), /events of match m are missing/],
])("refuses %s, and leaves it untouched", (_, spoil, cause) => {
  const folder = scratch();
  const store = openStore(folder);
  scribe(store.journal).start("m");
  store.journal.compact();
  store.close();
  spoil(folder);
  const before = readFileSync(join(folder, JOURNAL_FILE));
  expect(() => openStore(folder)).toThrow(cause);
  expect(readFileSync(join(folder, JOURNAL_FILE)).equals(before)).toBe(true);
});
