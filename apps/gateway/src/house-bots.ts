import { isStrategyName, STRATEGIES } from "@battleship/bots";
import { mayFire, targetOf } from "@battleship/core";
import type { Hub, Seat, Table } from "@battleship/hub";

/** All the bots together think for about this long in one turn of the event loop. */
const SLICE_MS = 1;

/** Plays the seats that `vs` asks for. */
export function playHouseBots(hub: Hub): void {
  const due = new Set<Seat>();
  let isScheduled = false;

  function consider(seat: Seat): void {
    if (!seat.table || !seat.player || !mayFire(seat.table.view, seat.player)) return;
    due.add(seat);
    if (!isScheduled) setImmediate(think);
    isScheduled = true;
  }

  function think(): void {
    const until = performance.now() + SLICE_MS;
    for (const seat of due) {
      due.delete(seat);
      try {
        move(seat);
      } catch (err) {
        hub.log.error({ err }, "a bot failed");
        seat.table?.abort("The bot failed.");
      }
      if (performance.now() > until) break;
    }
    isScheduled = due.size > 0;
    if (isScheduled) setImmediate(think);
  }

  function follow(seat: Seat, table: Table): void {
    table.events.subscribe({ next: () => consider(seat), complete: () => seat.leave() });
  }

  hub.unattended.subscribe((seat) => {
    if (seat.protocol !== "bot") return;
    seat.occupant = { seated: (table) => follow(seat, table) };
    if (seat.table?.isClosed) seat.leave();
    else if (seat.table) follow(seat, seat.table);
    consider(seat);
  });
}

function move(seat: Seat): void {
  const { table, player, name } = seat;
  if (!table || !player || !mayFire(table.view, player)) return;
  if (!isStrategyName(name)) throw new Error(`there is no strategy ${name}`);
  seat.fire({ cell: STRATEGIES[name](targetOf(table.view, player), Math.random), ifBad: "waste" });
}
