import { type Board, makeBoardPair, recordShot } from "./board.ts";
import {
  type AimedEvent,
  type ChatEvent,
  type Contestant,
  type EndedEvent,
  type EndReason,
  type MatchEvent,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  type ShotEvent,
  type StartedEvent,
} from "./events.ts";
import type { Rules } from "./rules.ts";

/** A match as its events tell it. Events are all that it is built from, so anyone may see it. */
export interface MatchView {
  readonly id: string;
  readonly startedAt: number;
  readonly rules: Rules;
  readonly players: Pair<Contestant>;
  /** Each player's own board, so the shots on the first are those that player 2 fired. */
  readonly boards: Pair<Board>;
  /** How many shots each player has wasted. */
  readonly wasted: [number, number];
  readonly chat: ChatEvent[];
  seq: number;
  turn: Player;
  aimed: AimedEvent | undefined;
  lastShot: ShotEvent | undefined;
  ended: EndedEvent | undefined;
}

/** Applies one event to a view. All code that follows a match uses this. It works in place, so board size costs nothing. */
export function foldEvent(view: MatchView | undefined, event: MatchEvent): MatchView {
  if (event.type === "started") return openView(event);
  if (!view) throw new Error(`event ${event.seq} of match ${event.match} came before its start`);
  view.seq = event.seq;
  switch (event.type) {
    case "aimed":
      view.aimed = event;
      break;
    case "shot":
      if (event.result === "wasted") view.wasted[event.player === 1 ? 0 : 1]++;
      else recordShot(targetOf(view, event.player), event);
      view.turn = opponentOf(event.player);
      view.aimed = undefined;
      view.lastShot = event;
      break;
    case "chat":
      view.chat.push(event);
      break;
    case "ended":
      view.aimed = undefined;
      view.ended = event;
      break;
  }
  return view;
}

export function foldEvents(events: Iterable<MatchEvent>): MatchView | undefined {
  let view: MatchView | undefined;
  for (const event of events) view = foldEvent(view, event);
  return view;
}

function openView({ match, seq, at, rules, players }: StartedEvent): MatchView {
  return {
    id: match,
    startedAt: at,
    rules,
    players,
    boards: makeBoardPair(rules),
    wasted: [0, 0],
    chat: [],
    seq,
    turn: 1,
    aimed: undefined,
    lastShot: undefined,
    ended: undefined,
  };
}

/** A view that later events leave as it is. */
export function copyView(view: MatchView): MatchView {
  const copy = (board: Board): Board => ({ ...board, shots: board.shots.slice(), marks: board.marks.slice() });
  const { boards, wasted, chat } = view;
  return { ...view, boards: [copy(boards[0]), copy(boards[1])], wasted: [...wasted], chat: chat.slice() };
}

/** Counts the shots of both players, wasted ones too. */
export function shotsFired({ boards, wasted }: MatchView): number {
  return boards[0].shots.length + boards[1].shots.length + wasted[0] + wasted[1];
}

/** The board that this player fires at. */
export function targetOf(view: MatchView, player: Player): Board {
  return ofPlayer(view.boards, opponentOf(player));
}

export function mayFire(view: MatchView, player: Player): boolean {
  return view.turn === player && !view.aimed && !view.ended;
}

export interface MatchSummary {
  readonly id: string;
  readonly status: "live" | "ended";
  readonly rules: Rules;
  readonly players: Pair<Contestant>;
  readonly startedAt: number;
  readonly endedAt: number | null;
  /** By both players, wasted ones too. */
  readonly shots: number;
  readonly turn: Player | null;
  readonly winner: Player | null;
  readonly reason: EndReason | null;
  readonly detail: string | null;
}

export function summarize(view: MatchView): MatchSummary {
  const { id, rules, players, startedAt, turn, ended } = view;
  return {
    id,
    status: ended ? "ended" : "live",
    rules,
    players,
    startedAt,
    endedAt: ended?.at ?? null,
    shots: shotsFired(view),
    turn: ended ? null : turn,
    winner: ended?.winner ?? null,
    reason: ended?.reason ?? null,
    detail: ended?.detail ?? null,
  };
}
