import { foldEvent, type MatchView } from "@battleship/core";
import type { SeatView, Span } from "./face.ts";
import type { Batch, Journal } from "./journal.ts";

export async function firstPage(journal: Journal, { match, after, until }: Span): Promise<Batch> {
  return after < until ? (await journal.events(match, after)).filter(({ seq }) => seq <= until) : [];
}

export async function* pagesOf(journal: Journal, span: Span): AsyncIterable<Batch> {
  for (let { after } = span; ; ) {
    const page = await firstPage(journal, { ...span, after });
    const last = page.at(-1);
    if (!last) return;
    after = last.seq;
    yield page;
  }
}

/** Folds all that the journal has of a match. */
export async function readView(journal: Journal, match: string): Promise<MatchView> {
  let view: MatchView | undefined;
  for await (const page of pagesOf(journal, { match, after: 0, until: Number.POSITIVE_INFINITY })) {
    for (const event of page) view = foldEvent(view, event);
  }
  if (!view) throw new Error(`the journal has no events for match ${match}`);
  return view;
}

export async function readFinishedSeat(journal: Journal, id: string): Promise<SeatView | undefined> {
  const record = await journal.seat(id);
  if (record?.match === undefined || !record.player) return undefined;
  const { name, protocol, notes, fleet, player } = record;
  const view = await readView(journal, record.match);
  return view.ended && { name, protocol, notes, fleet, isHolding: false, match: { view, player } };
}
