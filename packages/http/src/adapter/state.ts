import {
  type ChatLine,
  CLASSIC,
  describeEnding,
  makeBoard,
  ofPlayer,
  opponentOf,
  type Shot,
  targetOf,
} from "@battleship/core";
import type { Seat } from "@battleship/hub";
import type { SeatState } from "../contract.ts";
import type { Position } from "../pages/board-page.tsx";

/** What a seat's owner may know, copied out so that later play does not change it. */
export function stateOf(seat: Seat, lobbyChat: readonly ChatLine[], trouble: string | undefined): SeatState {
  const { name, player, fleet, isHolding } = seat;
  const view = seat.table?.view;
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
    fleet: fleet ?? null,
    shots: { own: shotsBy(player && opponentOf(player)), opponent: shotsBy(player) },
    held: isHolding,
    chat: (view?.chat ?? lobbyChat).map(({ from, text }) => ({ from, text })),
    result: ended ? { winner: ended.winner, reason: ended.reason, detail: ended.detail } : null,
    trouble: trouble ?? null,
  };
}

export function positionOf(state: SeatState): Position {
  const { shots, fleet, trouble, chat } = state;
  const [own, opponent] = [makeBoard(CLASSIC, shots.own), makeBoard(CLASSIC, shots.opponent)];
  return { own, opponent, fleet, trouble, chat, status: statusOf(state) };
}

function statusOf({ players, player, turn, result, held }: SeatState): string {
  const holding = held ? " Your shot is held until your turn." : "";
  if (!players || !player) return `Waiting for an opponent.${holding}`;
  if (result) return `${result.winner === player ? "You win! " : ""}${describeEnding(players, result)}`;
  const { name } = ofPlayer(players, opponentOf(player));
  return turn === player ? `Your turn against ${name}.` : `Waiting for ${name} to fire.${holding}`;
}
