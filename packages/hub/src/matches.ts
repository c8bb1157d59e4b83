import { accept, type MatchSummary, refuse, summarize } from "@battleship/core";
import { EMPTY, filter, map, type Observable } from "rxjs";
import type { Matches, Redacted } from "./face.ts";
import { firstPage, pagesOf } from "./history.ts";
import type { Room, RoomHost } from "./room.ts";

/** Reads matches for spectators and the API, from the tables in play and from the journal. */
export function readMatches(
  { journal, commits, tables }: RoomHost,
  openRoom: (name: string) => Room,
  redactions: Observable<Redacted>,
): Matches {
  /** The journal has a live match's summary only as it was at the start. */
  function upToDate(stored: MatchSummary): MatchSummary {
    const view = tables.get(stored.id)?.view;
    return view ? summarize(view) : stored;
  }

  return {
    redactions,

    async list(query) {
      const { room, status, limit, cursor } = query;
      if (cursor !== undefined && (await journal.match(cursor))?.room !== room) {
        return refuse("bad-request", "cursor: not the next of a page of this room");
      }
      const stored = await journal.list({ ...query, limit: limit + 1 });
      const page = stored.slice(0, limit).map(upToDate);
      const matches = page.filter((match) => !status || match.status === status);
      const next = stored.length > limit ? (page.at(-1)?.id ?? null) : null;
      return commits.whenDurable(accept({ matches, next }));
    },

    exists: async (id) => (await journal.match(id)) !== undefined,

    async summary(id) {
      const record = await journal.match(id);
      return record && (tables.has(id) ? commits.whenDurable(upToDate(record.summary)) : record.summary);
    },

    fleets: async (id) => (await journal.match(id))?.fleets,

    watchMatch(match, after) {
      const table = tables.get(match);
      const until = table?.past.until ?? Number.POSITIVE_INFINITY;
      const past = after < until ? [{ match, after, until }] : [];
      if (!table || after <= until) return { past, live: table?.events ?? EMPTY };
      const live = table.events.pipe(
        map((batch) => batch.filter(({ seq }) => seq > after)),
        filter((batch) => batch.length > 0),
      );
      return { past, live };
    },

    watchRoom: (name) => openRoom(name).watch(),
    firstPage: (span) => firstPage(journal, span),
    pages: (span) => pagesOf(journal, span),
  };
}
