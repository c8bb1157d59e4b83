// What a seat shows of itself: to its adapter, to its owner and to the journal.
import { copyView, type Player, type Rules } from "@battleship/core";
import { EMPTY } from "rxjs";
import type { Seating, SeatView } from "./contract.ts";
import { readView } from "./history.ts";
import type { SeatRecord } from "./journal.ts";
import { hasDropped } from "./returning.ts";
import { isAtTable, isInPlay, type Phase } from "./seat-phase.ts";
import type { Services } from "./services.ts";

export function matchOf(phase: Phase): string | undefined {
  return isAtTable(phase) ? phase.table.view.id : phase.name === "finished" ? phase.match : undefined;
}

export function playerOf(phase: Phase): Player | undefined {
  return "player" in phase ? phase.player : undefined;
}

/** For the adapter, if the seat has a match. */
export function seatingOf(phase: Phase, rules: Rules): Seating | undefined {
  if (isAtTable(phase)) return phase.table.seatingOf(phase.player);
  if (phase.name !== "finished") return undefined;
  const past = { match: phase.match, after: 0, until: Number.POSITIVE_INFINITY };
  return { rules, match: phase, player: phase.player, past, isOver: true, events: EMPTY };
}

/** For the owner: the seat as it is now, given once all of that is on disk. */
export async function readSeat(
  { journal, commits }: Services,
  seat: Omit<SeatView, "match">,
  phase: Phase,
): Promise<SeatView> {
  const { name, protocol, notes, fleet, isHolding } = seat;
  const own = { name, protocol, notes, fleet, isHolding };
  if (phase.name === "finished") {
    return { match: { view: await readView(journal, phase.match), player: phase.player }, ...own };
  }
  const match = isAtTable(phase) ? { view: copyView(phase.table.view), player: phase.player } : undefined;
  return commits.whenDurable({ match, clock: isInPlay(phase) ? phase.table.clock : undefined, ...own });
}

/** For the journal. */
export function recordOf(id: string, seat: Omit<SeatRecord, "id">, phase: Phase): SeatRecord {
  const { room, name, protocol, address, group, told, fleet, notes, match, player, entrant } = seat;
  const dropped = hasDropped(phase) || undefined;
  return { id, room, name, protocol, address, group, told, fleet, notes, match, player, entrant, hasDropped: dropped };
}
