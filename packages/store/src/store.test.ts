import { cpSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomBelow, seededRandom } from "@battleship/core";
import { ALL_SHARDS } from "@battleship/hub";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { journalContract } from "../test/contract.ts";
import { scratch as scratchFolder } from "../test/scratch.ts";
import { eventsOf, scribe } from "../test/scribe.ts";
import { JOURNAL_FILE, openStore } from "./index.ts";

const scratch = () => join(scratchFolder(), "data");

/** SQLite makes the other files anew, and Windows would not let them be read while they are locked. */
function copyAsInCrash(from, to) {
  for (const name of [JOURNAL_FILE, `${JOURNAL_FILE}-wal`]) cpSync(join(from, name), join(to, name));
}

function sql(folder, statement) {
  const db = new DatabaseSync(join(folder, JOURNAL_FILE));
  const rows = db.prepare(statement).all();
  db.close();
  return rows;
}

test("every event reads back once, wherever it is filed, also from a copy taken as in a crash", async () => {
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
  copyAsInCrash(folder, copy);
  const recovered = openStore(copy);
  for (const { journal } of [store, recovered]) {
    for (const [id, events] of written) expect(await eventsOf(journal, id)).toEqual(events);
    expect(await eventsOf(journal, "busy", 2345)).toEqual(written.get("busy").slice(2345));
    expect((await journal.unfinished(ALL_SHARDS)).matches.map(({ summary }) => summary.id)).toEqual([
      "idle",
      "busy",
      "b",
      "c",
    ]);
  }
  // The idle match must not have pinned the whole log.
  expect(sql(folder, "SELECT n FROM log").length).toBeLessThan(400);
  store.close();
  recovered.close();
});

test("a commit waits for another program's lock, and reads go on meanwhile", async () => {
  const folder = scratch();
  const { journal, close } = openStore(folder);
  const { start, say } = scribe(journal);
  start("m");
  const other = new DatabaseSync(join(folder, JOURNAL_FILE));
  other.exec("BEGIN IMMEDIATE");
  const committed = say("m", ["late"]);
  expect([await eventsOf(journal, "m"), await journal.prune(1, 1)]).toMatchObject([[{ seq: 1 }], 0]);
  other.close();
  await committed;
  expect(await eventsOf(journal, "m")).toMatchObject([{ seq: 1 }, { text: "late" }]);
  close();
});

// Windows does not let an open file be replaced.
test.skipIf(process.platform === "win32")("nothing is committed to a journal that has been replaced", async () => {
  const folder = scratch();
  const { journal, close } = openStore(folder);
  const { start, say } = scribe(journal);
  start("m");
  writeFileSync(join(folder, "restored"), "the backup");
  renameSync(join(folder, "restored"), join(folder, JOURNAL_FILE));
  await expect(say("m", ["lost"])).rejects.toThrow(/replaced/);
  close();
  expect(readFileSync(join(folder, JOURNAL_FILE), "utf8")).toBe("the backup");
});

describe("the contract", () =>
  journalContract(async () => {
    const open = (folder) => {
      const { journal, close } = openStore(folder);
      onTestFinished(close);
      return journal;
    };
    const [folder, copy] = [scratch(), scratch()];
    const reopen = async () => {
      copyAsInCrash(folder, copy);
      return open(copy);
    };
    return { journal: open(folder), reopen };
  }));

test("pruning leaves no page behind", async () => {
  const folder = scratch();
  const { journal, close } = openStore(folder);
  const { start, end } = scribe(journal);
  await start("old");
  await end("old", 99);
  await journal.prune(100, 10);
  expect(sql(folder, "SELECT * FROM pages")).toEqual([]);
  close();
});

// Windows has no such modes.
test.skipIf(process.platform === "win32")("the folder is private", () => {
  const folder = scratch();
  openStore(folder).close();
  expect([statSync(folder).mode & 0o777, statSync(join(folder, JOURNAL_FILE)).mode & 0o777]).toEqual([0o700, 0o600]);
});

test("the folder has one gateway at a time", () => {
  const folder = scratch();
  const first = openStore(folder);
  expect(() => openStore(folder)).toThrow(/another gateway is using/);
  first.close();
  openStore(folder).close();
});

const overwrite = (change) => (folder) =>
  writeFileSync(join(folder, JOURNAL_FILE), change(readFileSync(join(folder, JOURNAL_FILE))));

const flipBitIn = (text, offset) =>
  overwrite((bytes) => {
    for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1)) bytes[at + offset] ^= 1;
    return bytes;
  });

test.each([
  ["empty", (path) => writeFileSync(path, "")],
  ["missing", (path) => rmSync(path)],
  [
    "a backup",
    (path, original) => sql(original, `VACUUM INTO '${original}/backup'`) && cpSync(`${original}/backup`, path),
  ],
])("refuses a write-ahead file beside a journal that is %s, and leaves it untouched", (_, spoil) => {
  const [folder, crashed] = [scratch(), scratch()];
  const store = openStore(folder);
  scribe(store.journal).start("m");
  copyAsInCrash(folder, crashed);
  store.close();
  spoil(join(crashed, JOURNAL_FILE), folder);
  const wal = () => readFileSync(join(crashed, `${JOURNAL_FILE}-wal`));
  const before = wal();
  expect(() => openStore(crashed)).toThrow(/-wal still holds its latest matches/);
  expect([before.length > 0, wal().equals(before)]).toEqual([true, true]);
});

test("a record that is damaged after start-up is an error when it is read, never another fleet", async () => {
  const folder = scratch();
  const { journal, close } = openStore(folder);
  const record = { id: "s", fleet: [{ row: 0, col: 0 }] };
  await journal.commit({ edits: [], matches: [], batches: [], seats: [{ state: "retired", id: "s", record }] });
  sql(folder, `UPDATE seats SET record = replace(record, '"row":0', '"row":1')`);
  await expect(journal.seat("s")).rejects.toThrow(/checksum/);
  close();
});

test.each([
  ["a newer format", (folder) => sql(folder, "PRAGMA user_version = 99"), /format 99, newer/],
  ["another program's database", (folder) => sql(folder, "PRAGMA application_id = 7"), /another program's/],
  ["a text file", overwrite(() => "my notes\n".repeat(100)), /damaged/],
  ["a file cut short", overwrite((bytes) => bytes.subarray(0, 12_000)), /damaged/],
  ["a file with a page overwritten", overwrite((bytes) => bytes.fill(7, 8192, 12_288)), /damaged/],
  ["a flipped bit in a match's record", flipBitIn('"fleets":[null', 3), /checksum/],
  ["a flipped bit in an event", flipBitIn('"type":"started","rules":{"rows":10', 34), /checksum/],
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
