import { accept, foldEvent, type MatchView, type Result } from "@battleship/core";
import type { SeatView, Span } from "./contract.ts";
import type { Batch, Journal } from "./journal.ts";
import type { Services } from "./services.ts";
import { NOT_HERE } from "./shards.ts";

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

export async function readFinishedSeat(
  { journal, commits }: Services,
  id: string,
): Promise<Result<SeatView | undefined, "no-owner">> {
  // A seat that has just been given up must be gone from the journal too.
  await commits.whenDurable(undefined);
  const record = await journal.seat(id);
  if (!record) return accept(undefined);
  const { name, protocol, notes, fleet, player, match } = record;
  const view = match === undefined ? undefined : await readView(journal, match);
  if (!view?.ended || !player) return NOT_HERE;
  return accept({ name, protocol, notes, fleet, isHolding: false, match: { view, player } });
}
