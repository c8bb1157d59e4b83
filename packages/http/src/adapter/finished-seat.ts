import { accept, checkLive, earlierShot, refuse, targetOf } from "@battleship/core";
import { CHAT_CLOSED } from "@battleship/hub";
import { refusalAnswer } from "../wire/answer.ts";
import type { Found, HttpContext } from "./context.ts";
import type { SeatAccess, SeatNotes } from "./seat-access.ts";
import { stateOf } from "./state.ts";

const NO_SUCH_SEAT = refuse(
  "not-found",
  "there is no such seat: it was given up, left idle, or gave way to one with the same server. Take one with POST /api/seats",
);

/** Reads a seat whose match is over, for one request. It can show the match, and refuses to act. */
export async function readFinishedSeat(
  { hub, network }: HttpContext,
  id: string,
  sender: string,
): Promise<Found<SeatAccess>> {
  await network.queue.turn(sender, "large");
  const read = await hub.readFinishedSeat(id);
  if (!read.ok) return read;
  const seat = read.value;
  const over = seat?.match && checkLive(seat.match.view);
  if (seat?.protocol !== "http" || !seat.match || !over) return NO_SUCH_SEAT;
  const target = targetOf(seat.match.view, seat.match.player);
  return accept({
    notes: seat.notes as SeatNotes,
    shoot(cell, _socket, send) {
      hub.countRefusal("http", over.code);
      send(refusalAnswer(over, earlierShot(target, cell)));
    },
    awaitNews: async () => {},
    state: async () => stateOf(seat, [], undefined),
    say: async () => CHAT_CLOSED,
    resignOrLeave: () => hub.forgetSeat(id),
  });
}
