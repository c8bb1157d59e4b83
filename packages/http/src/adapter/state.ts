import {
  type ChatLine,
  CLASSIC,
  describeEnding,
  makeBoard,
  ofPlayer,
  opponentOf,
  type Shot,
  shownName,
  targetOf,
} from "@battleship/core";
import type { SeatView } from "@battleship/hub";
import type { SeatState } from "../contract.ts";
import type { Position } from "../pages/board-page.tsx";

/** Past this much chat, showing a state costs enough to keep it out of the way of ordinary requests. */
const LARGE_CHAT = { lines: 100, characters: 8192 };

export function isLarge(chat: readonly ChatLine[]): boolean {
  const characters = (): number => chat.reduce((sum, { from, text }) => sum + from.length + text.length, 0);
  return chat.length > LARGE_CHAT.lines || characters() > LARGE_CHAT.characters;
}

/** A seat in the API's shape. */
export function stateOf(seat: SeatView, lobbyChat: readonly ChatLine[], trouble: string | undefined): SeatState {
  const { name, fleet, isHolding, clock } = seat;
  const { view, player } = seat.match ?? {};
  const ended = view?.ended;
  const shotsBy = (shooter: typeof player): Shot[] =>
    view && shooter
      ? targetOf(view, shooter).shots.map(({ row, col, result, ship }) => ({ row, col, result, ship }))
      : [];
  return {
    phase: view ? (ended ? "ended" : "playing") : "waiting",
    name,
    match: view?.id ?? null,
    player: player ?? null,
    players: view?.players ?? null,
    turn: view && !ended ? view.turn : null,
    turnSeconds: clock ? clock.turnMs / 1000 : null,
    turnLeftMs: clock?.leftMs ?? null,
    fleet,
    shots: { own: shotsBy(player && opponentOf(player)), opponent: shotsBy(player) },
    held: isHolding,
    chat: (view?.chat ?? lobbyChat).map(({ from, text }) => ({ from, text })),
    result: ended ? { winner: ended.winner, reason: ended.reason, detail: ended.detail } : null,
    trouble: trouble ?? null,
  };
}

export function positionOf(state: SeatState): Position {
  const { shots, fleet, trouble, chat, turnLeftMs, turn, player, result } = state;
  const [own, opponent] = [makeBoard(CLASSIC, shots.own), makeBoard(CLASSIC, shots.opponent)];
  const clock = turnLeftMs === null ? undefined : { leftMs: turnLeftMs, isOwn: turn === player };
  return { own, opponent, fleet, trouble, chat, clock, isChatOpen: !result, status: statusOf(state) };
}

function statusOf({ players, player, turn, result, held }: SeatState): string {
  const holding = held ? " Your shot is held until your turn." : "";
  if (!players || !player) return `Waiting for an opponent.${holding}`;
  if (result) return `${result.winner === player ? "You win! " : ""}${describeEnding(players, result)}`;
  const name = shownName(ofPlayer(players, opponentOf(player)).name);
  return turn === player ? `Your turn against ${name}.` : `Waiting for ${name} to fire.${holding}`;
}
