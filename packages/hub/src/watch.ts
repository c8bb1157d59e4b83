import { EMPTY, filter, finalize, map, type Observable } from "rxjs";
import type { Hub } from "./hub.ts";
import type { Batch } from "./journal.ts";
import type { Table } from "./table.ts";

/** Subscribe to `live` before the event loop turns, and the two meet with no gap and no repeat. */
export interface Watch {
  /** Read from the journal only as it is iterated. */
  readonly history: Iterable<Batch>;
  readonly live: Observable<Batch>;
}

export function watchTable(hub: Hub, table: Table, after = 0): Watch {
  const history = readPublished(hub, table.view.id, after, table.published);
  return { history, live: after > table.published ? without(table.events, ({ seq }) => seq <= after) : table.events };
}

export function watchMatch(hub: Hub, id: string, after: number): Watch | undefined {
  const table = hub.tables.get(id);
  if (table) return watchTable(hub, table, after);
  return hub.journal.match(id) && { history: hub.journal.events(id, after), live: EMPTY };
}

export function watchRoom(hub: Hub, name: string): Watch {
  const room = hub.openRoom(name);
  const histories: Iterable<Batch>[] = [];
  // A match that is over is not shown, so neither is the chat that may still follow it.
  const over = new Set<string>();
  for (const table of hub.tables.values()) {
    if (table.room !== room) continue;
    const { view, published } = table;
    if (view.ended && view.ended.seq <= published) over.add(view.id);
    else histories.push(readPublished(hub, view.id, 0, published));
  }
  const live =
    over.size > 0 ? without(room.events, (event) => event.type === "chat" && over.has(event.match)) : room.events;
  return { history: chain(histories), live: live.pipe(finalize(() => hub.tidy(room))) };
}

/** A batch that loses nothing stays the same array, so that it is still encoded once for all. */
function without(live: Observable<Batch>, isUnwanted: (event: Batch[number]) => boolean): Observable<Batch> {
  return live.pipe(
    map((batch) => (batch.some(isUnwanted) ? batch.filter((event) => !isUnwanted(event)) : batch)),
    filter((batch) => batch.length > 0),
  );
}

function* readPublished(hub: Hub, match: string, after: number, until: number): Iterable<Batch> {
  if (after >= until) return;
  for (const page of hub.journal.events(match, after)) {
    const published = page.filter(({ seq }) => seq <= until);
    yield published;
    if (published.at(-1)?.seq === until) return;
  }
}

function* chain(histories: Iterable<Batch>[]): Iterable<Batch> {
  for (const history of histories.splice(0)) yield* history;
}
