import { CLASSIC, foldEvents, startMatch, summarize } from "@battleship/core";

const NO_CHANGES = { matches: [], batches: [], seats: [], edits: [] };

/** Writes matches as the hub would, and remembers what it wrote. */
export function scribe(journal) {
  const written = new Map();
  const rooms = new Map();
  const commit = (changes) => journal.commit({ ...NO_CHANGES, ...changes });
  const record = (id) => ({
    room: rooms.get(id),
    fleets: [null, null],
    summary: summarize(foldEvents(written.get(id))),
  });
  const next = (id, fields) => {
    const event = { match: id, seq: written.get(id).length + 1, at: 1000, ...fields };
    written.get(id).push(event);
    return event;
  };
  const lines = (id, texts) => texts.map((text) => next(id, { type: "chat", from: "a\0b", text }));
  return {
    written,
    commit,
    start(id, room = "") {
      rooms.set(id, room);
      written.set(id, [
        startMatch(
          id,
          CLASSIC,
          ["a\0b", "c"].map((name) => ({ name, protocol: "tcp" })),
          0,
        ),
      ]);
      return commit({ matches: [record(id)], batches: [written.get(id).slice()] });
    },
    say: (id, texts) => commit({ batches: [lines(id, texts)] }),
    chat: (...ids) => commit({ batches: ids.map((id) => lines(id, Array(20).fill("\0\ud800"))) }),
    shoot: (id) => commit({ batches: [[next(id, { type: "shot", player: 1, row: -1, col: 0, result: "wasted" })]] }),
    end(id, at = 1000) {
      const ended = next(id, { type: "ended", winner: 1, reason: "resigned", detail: "", fleets: [null, null], at });
      return commit({ matches: [record(id)], batches: [[ended]] });
    },
  };
}

export async function pagesOf(journal, id, after = 0) {
  const page = await journal.events(id, after);
  return page.length > 0 ? [page, ...(await pagesOf(journal, id, page.at(-1).seq))] : [];
}

export const eventsOf = async (...query) => (await pagesOf(...query)).flat();
