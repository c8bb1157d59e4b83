import {
  type ChatEvent,
  type Contestant,
  type EndedEvent,
  type MatchEvent,
  ofPlayer,
  type Pair,
  type Player,
} from "./events.ts";
import type { MatchSummary, MatchView } from "./view.ts";

const REMOVED = "[removed]";

/** Takes one chat line's text, or one player's name, out of a match. */
export interface Redaction {
  readonly match: string;
  /** As they were named before this. */
  readonly players: Pair<Contestant>;
  readonly seq?: number | undefined;
  readonly player?: Player | undefined;
}

/** What a player is called once its name has been removed. */
export function standInName(player: Player): string {
  return `Player ${player}`;
}

export function redactEvent(event: MatchEvent, redaction: Redaction): MatchEvent {
  if (event.type === "started") return { ...event, players: redactPlayers(redaction) };
  if (event.type === "chat") return redactChat(event, redaction);
  return event.type === "ended" ? redactEnding(event, redaction) : event;
}

export function redactView(view: MatchView, redaction: Redaction): MatchView {
  const chat = view.chat.map((line) => redactChat(line, redaction));
  const ended = view.ended && redactEnding(view.ended, redaction);
  return { ...view, players: redactPlayers(redaction), chat, ended };
}

export function redactSummary(summary: MatchSummary, redaction: Redaction): MatchSummary {
  const detail = summary.detail && redactDetail(summary.detail, redaction);
  return { ...summary, players: redactPlayers(redaction), detail };
}

export function redactPlayers({ players, player }: Redaction): Pair<Contestant> {
  const named = (number: Player): Contestant => {
    const contestant = ofPlayer(players, number);
    return number === player ? { ...contestant, name: standInName(number) } : contestant;
  };
  return [named(1), named(2)];
}

function redactChat(line: ChatEvent, { players, seq, player }: Redaction): ChatEvent {
  if (player && line.from === ofPlayer(players, player).name) return { ...line, from: standInName(player) };
  if (line.seq !== seq) return line;
  // An observer's name stands only on its lines, so it goes with their text.
  const isByPlayer = players.some(({ name }) => name === line.from);
  return { ...line, from: isByPlayer ? line.from : REMOVED, text: REMOVED };
}

function redactEnding(ended: EndedEvent, redaction: Redaction): EndedEvent {
  return { ...ended, detail: redactDetail(ended.detail, redaction) };
}

/** Only the whole name goes, so that a player called `a` leaves the rest of the sentence readable. */
function redactDetail(detail: string, { players, player }: Redaction): string {
  const name = player && ofPlayer(players, player).name;
  if (!player || !name?.trim()) return detail;
  const literal = name.replaceAll(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return detail.replaceAll(new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, "gu"), standInName(player));
}
