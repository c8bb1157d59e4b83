// What the hub relies on in any journal.
import { ALL_SHARDS, shardOf } from "@battleship/hub";
import { expect, test } from "vitest";
import { eventsOf, pagesOf, scribe } from "./scribe.ts";

const ODD = "\0\ud800 '\"\\{,}😀";
const seat = (id, state, fields = {}) => ({ state, id, record: { id, room: "", name: ODD, fleet: null, ...fields } });

/** `open` gives an empty journal, and a function that opens it anew as after a crash. */
export function journalContract(open) {
  async function begin() {
    const { journal, reopen } = await open();
    return { journal, reopen, ...scribe(journal) };
  }

  test("every event reads back once, from any place, also after a crash", async () => {
    const { journal, reopen, start, chat, shoot, end, written } = await begin();
    for (const id of "ab") await start(id);
    for (let round = 0; round < 30; round++) await chat("a", "b");
    for (let round = 0; round < 520; round++) await shoot("a");
    await end("b");
    expect(await eventsOf(journal, "a", 345)).toEqual(written.get("a").slice(345));
    const again = await reopen();
    for (const [id, events] of written) expect(await eventsOf(again, id)).toEqual(events);
    expect([await again.events("a", 10 ** 14), await again.events("none", 0)]).toEqual([[], []]);
  });

  test("a page is small in bytes, however much one commit brought", async () => {
    const { journal, start, say, written } = await begin();
    await start("m");
    await say("m", Array(300).fill("\x01".repeat(1000)));
    const pages = await pagesOf(journal, "m");
    expect(pages.flat()).toEqual(written.get("m"));
    expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(66 * 1024);
  });

  test("lists a room newest first, by status and by page", async () => {
    const { journal, start, end } = await begin();
    for (const id of "abcd") await start(id);
    await start("e", ODD);
    await end("b");
    const list = async (query) => (await journal.list({ room: "", limit: 9, ...query })).map(({ id }) => id).join("");
    const queries = [{}, { status: "live" }, { status: "ended" }, { limit: 2 }, { cursor: "c" }, { room: ODD }];
    expect(await Promise.all(queries.map(list))).toEqual(["dcba", "dca", "b", "dc", "ba", "e"]);
    expect([await journal.match("e\0"), await journal.seat("\0"), await journal.tournament("\0")]).toEqual(
      Array(3).fill(undefined),
    );
    for (const [id, at] of [
      ["d", 5000],
      ["c", 5000],
      ["a", 6000],
    ])
      await end(id, at);
    const byEnd = [{}, { cursor: "a", limit: 1 }, { cursor: "d" }].map((query) => list({ order: "end", ...query }));
    expect(await Promise.all(byEnd)).toEqual(["adcb", "d", "cb"]);
  });

  test("what is unfinished is given by shard, oldest first", async () => {
    const { reopen, start, end, commit } = await begin();
    for (const id of "zyx") await start(id);
    await start("w", ODD);
    await end("y");
    await commit({
      seats: [seat("3", "active"), seat("2", "active", { room: ODD }), seat("1", "active"), seat("0", "active")],
    });
    await commit({
      seats: [seat("3", "active", { match: "z" }), seat("4", "retired", { match: "y" }), { state: "gone", id: "0" }],
    });
    const journal = await reopen();
    const idsIn = async (shards) => {
      const { matches, seats } = await journal.unfinished(shards);
      return [...matches.map(({ summary }) => summary.id), ...seats.map(({ id }) => id)].join("");
    };
    expect([await idsIn(ALL_SHARDS), await idsIn([shardOf(ODD)]), await idsIn([])]).toEqual(["zxw321", "w2", ""]);
    expect([await journal.seat("4"), await journal.seat("0")]).toEqual([
      seat("4", "", { match: "y" }).record,
      undefined,
    ]);
  });

  test("pruning takes old finished matches with their events and seats, and nothing else", async () => {
    const { journal, start, end, commit } = await begin();
    for (const id of ["old", "new", "live"]) await start(id);
    await end("old", 99);
    await end("new", 100);
    const retire = () => commit({ seats: [seat("seat", "retired", { match: "old" })] });
    await retire();
    expect(await journal.prune(99.5, 10)).toBe(1);
    await retire();
    expect([await journal.match("old"), await journal.seat("seat"), await journal.events("old", 0)]).toEqual([
      undefined,
      undefined,
      [],
    ]);
    expect(await journal.list({ room: "", limit: 9 })).toHaveLength(2);
  });

  test("a redaction changes the record, the events and the seat, and those of its own commit too", async () => {
    const { reopen, start, say, commit, written } = await begin();
    await start("m");
    await say("m", ["rude", "fine"]);
    const { players } = written.get("m")[0];
    const redactions = [{ seq: 2 }, { player: 1 }].map((what) => ({
      type: "redaction",
      redaction: { match: "m", players, ...what },
    }));
    await commit({ seats: [seat("s", "active", { match: "m", player: 1 })], edits: redactions });
    const journal = await reopen();
    expect(await eventsOf(journal, "m")).toMatchObject([
      { players: [{ name: "Player 1" }, { name: "c" }] },
      { from: "Player 1", text: "[removed]" },
      { from: "Player 1", text: "fine" },
    ]);
    expect([(await journal.match("m")).summary.players[0].name, (await journal.seat("s")).name]).toEqual([
      "Player 1",
      "Player 1",
    ]);
  });

  test("keeps rooms, and tournaments with their events and codes", async () => {
    const { reopen, commit } = await begin();
    const room = (name, spec) => ({ type: "room", name, spec: spec && { name, ...spec } });
    const results = Array.from({ length: 1100 }, (_, played) => ({ type: "played", match: `${played}` }));
    const events = [{ type: "coded", codeHash: "hash" }, ...results];
    const edits = events.map((event, played) => ({
      type: "tournament",
      summary: { id: "t", name: ODD, played },
      events: [event],
    }));
    await commit({ edits: [room(ODD, { vs: "a" }), room("gone", {}), ...edits] });
    await commit({ edits: [room(ODD, { vs: "b" }), room("gone")] });
    const journal = await reopen();
    const read = [];
    for await (const page of journal.tournamentEvents("t")) read.push(...page);
    expect([await journal.rooms(), read]).toEqual([[{ name: ODD, vs: "b" }], events]);
    expect([...(await journal.tournaments()), await journal.tournament("t")]).toEqual(
      Array(2).fill({ id: "t", name: ODD, played: 1100 }),
    );
    expect([await journal.tournamentOfCode("hash"), await journal.tournamentOfCode("other")]).toEqual(["t", undefined]);
  });
}
