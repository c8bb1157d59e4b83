import type { MatchEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";

/** A page is read, encoded and sent in one go, so it is kept to about this many bytes of JSON. */
export const PAGE_BYTES = 64 * 1024;
export const SHOT_BYTES = 128;
export const TOURNAMENT_ROWS_A_PAGE = 1000;
/** JSON writes a control character as six. */
const MOST_BYTES_A_CHARACTER = 6;

/** About the most that an event takes as JSON, found without encoding it. */
export function sizeOf(event: MatchEvent): number {
  return SHOT_BYTES + (event.type === "chat" ? MOST_BYTES_A_CHARACTER * (event.from.length + event.text.length) : 0);
}

/** Cuts consecutive events into pages. A winning shot stays with its ending, since TCP tells both in one message. */
export function* intoPages(events: Batch): Generator<Batch, undefined> {
  let [from, bytes] = [0, 0];
  for (const [index, event] of events.entries()) {
    bytes += sizeOf(event);
    if (bytes <= PAGE_BYTES || index === from || event.type === "ended") continue;
    yield events.slice(from, index);
    [from, bytes] = [index, sizeOf(event)];
  }
  if (from < events.length) yield events.slice(from);
}

/** The first page of what follows `after` among these events of a match. Throws if it does not follow on. */
export function pageAfter(match: string, after: number, events: Batch): Batch {
  const page = intoPages(events.filter(({ seq }) => seq > after)).next().value ?? [];
  if (page.every((event, index) => event.match === match && event.seq === after + 1 + index)) return page;
  throw new Error(`events of match ${match} are missing`);
}
