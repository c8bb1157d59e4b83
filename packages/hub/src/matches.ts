import { accept, type MatchSummary, refuse, summarize } from "@battleship/core";
import { EMPTY, filter, map } from "rxjs";
import type { Matches } from "./contract.ts";
import { firstPage, pagesOf } from "./history.ts";
import type { Room, RoomHost } from "./room.ts";

export interface MatchesHost extends RoomHost, Pick<Matches, "redactions" | "handOvers"> {
  openRoom(name: string): Room;
}

export const NO_SUCH_MATCH = refuse("not-found", "there is no match with that id");

/** Leaves room for clocks that differ between gateways. */
const CLOCK_MARGIN_MS = 5000;

/** Reads matches for spectators and the API, from the tables in play and from the journal. */
export function readMatches(host: MatchesHost): Matches {
  const { journal, commits, tables, limits, redactions, handOvers } = host;

  /** The journal stores a summary only at a match's start and end, so a live one is made from memory. */
  function upToDate(stored: MatchSummary): MatchSummary {
    const view = tables.get(stored.id)?.view;
    return view ? summarize(view) : stored;
  }

  return {
    redactions,
    handOvers,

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

    async find(id) {
      const record = await journal.match(id);
      const closedAt = (record?.summary.endedAt ?? Number.POSITIVE_INFINITY) + limits.chatAfterEndMs + CLOCK_MARGIN_MS;
      return record && { room: record.room, isOpen: Date.now() < closedAt };
    },

    async summary(id) {
      const record = await journal.match(id);
      if (record && tables.has(id)) return commits.whenDurable(accept(upToDate(record.summary)));
      return (
        record && ((record.summary.status === "live" && host.holdings.check(record.room)) || accept(record.summary))
      );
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

    watchRoom: (name) => host.openRoom(name).watch(),
    firstPage: (span) => firstPage(journal, span),
    pages: (span) => pagesOf(journal, span),
  };
}
