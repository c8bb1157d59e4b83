// The rules for a player who loses its connection in a match and comes back.
//
// - A player with a key comes back to its own seat. It may do so after the match too, to learn the result.
// - An entrant in a tournament comes back with a new seat, which takes the live match over from the old one.
// - A TCP client shows that it is resuming, and not starting again, by placing the same fleet.
// - Not coming back in time loses the match, unless it was our own restart that cut an entrant off. Most students'
//   clients cannot resume at all, so that match is aborted and played again.
import { type Fleet, isSameFleet, type Protocol, shotsFired } from "@battleship/core";
import { Deadline } from "@battleship/sockets";
import type { Seat } from "./contract.ts";
import type { AtTable, Phase } from "./seat-phase.ts";
import type { Services } from "./services.ts";

/** A client with a fixed fleet looks as if it resumed when it has only started again. Its first shots show which. */
const DOUBTED_SHOTS = 5;

interface Placed {
  readonly protocol: Protocol;
  readonly fleet: Fleet | null;
}

/** Such a player plays on one connection, with a fleet that it chose itself. Most cannot come back to a match. */
export function isTiedToConnection({ protocol }: Pick<Placed, "protocol">): boolean {
  return protocol === "tcp";
}

export function hasFleet(seat: Placed, fleet: Fleet | null): boolean {
  return seat.fleet !== null && fleet !== null && isSameFleet(seat.fleet, fleet);
}

/** Whether an entrant who has just placed may go on with the match of its former seat. */
export function mayResume(former: Placed, newcomer: Placed): boolean {
  return !isTiedToConnection(newcomer) || hasFleet(former, newcomer.fleet);
}

/** Gives the seat up when the time to come back is over. Stop it if the player returns. */
export function startReturnClock({ limits, commits }: Services, seat: Pick<Seat, "leave">): Deadline {
  const giveUp = (): Promise<void> => seat.leave("disconnected", `No return within ${limits.resumeMs / 1000} s.`);
  return new Deadline(limits.resumeMs, giveUp, commits);
}

/** Whether an entrant is away because our restart cut its connection. */
export function isCutOff(phase: Phase): boolean {
  return phase.name === "away" && phase.cause === "restart";
}

/** Whether an entrant is away by its own doing. The journal keeps this, so that a later restart is no excuse for it. */
export function hasDropped(phase: Phase): boolean {
  return phase.name === "away" && phase.cause === "dropped";
}

/** For the seat that takes over from this phase: the number of shots until which `hasStartedAgain` watches it. */
export function doubtAfter(former: AtTable): number | undefined {
  return isCutOff(former) ? shotsFired(former.table.view) + 2 * DOUBTED_SHOTS : undefined;
}

/** Whether a repeated shot just now shows that an entrant who was cut off has started its game from the beginning. */
export function hasStartedAgain({ table, doubtedUntil = 0 }: AtTable): boolean {
  return shotsFired(table.view) < doubtedUntil;
}
