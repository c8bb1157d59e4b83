import { isTransient, type Seat } from "@battleship/client";
import { type Cell, checkTarget, type MatchView, mayFire, messageOf, type Player, targetOf } from "@battleship/core";
import { clockFace } from "@battleship/ui";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MatchBoards, verdictFor } from "../match-boards.tsx";
import { Trouble } from "../notices.tsx";
import { useTitle } from "../use-title.ts";
import { ClickableGrid } from "./clickable-grid.tsx";
import type { Place } from "./use-seat.ts";
import { useTurnClock } from "./use-turn-clock.ts";

const URGENT_MS = 20_000;

interface BattleProps {
  readonly seat: Seat;
  readonly place: Place;
  readonly view: MatchView;
}

/**
 * The cell that was clicked. `landed` is how many shots the player had fired by then, which tells if it is an old
 * click.
 */
interface Order {
  readonly cell: Cell;
  readonly landed: number;
  readonly trouble?: string;
}

export function Battle({ seat, place: { player: me, fleet }, view }: BattleProps): VNode {
  const [lastOrder, setOrder] = useState<Order>();
  const leftMs = useTurnClock(seat, view);
  const target = targetOf(view, me);
  const isMyTurn = mayFire(view, me);
  const order = isMyTurn && lastOrder?.landed === target.shots.length ? lastOrder : undefined;
  const flying = order?.trouble === undefined ? order?.cell : undefined;
  const time = leftMs === undefined ? "" : clockFace(leftMs);
  useTitle(titleOf(view, me, time));

  function fire(cell: Cell): void {
    const given = { cell, landed: target.shots.length };
    setOrder(given);
    seat.fire(cell).catch((error) => {
      const trouble = isTransient(error) ? "the gateway did not answer. Fire again" : messageOf(error);
      setOrder((last) => (last === given ? { ...given, trouble } : last));
    });
  }

  const canFire = (cell: Cell): boolean => isMyTurn && !flying && !checkTarget(target, cell);
  const isUrgent = isMyTurn && leftMs !== undefined && leftMs < URGENT_MS;
  return (
    <>
      <MatchBoards
        view={view}
        me={me}
        fleets={view.ended?.fleets ?? (me === 1 ? [fleet, null] : [null, fleet])}
        clock={
          !view.ended && (
            <span class={isUrgent ? "clock urgent" : "clock"} role="timer" title="The time left of this turn">
              {time}
            </span>
          )
        }
        drawTarget={(grid) => <ClickableGrid {...grid} last={flying ?? grid.last} canPick={canFire} onPick={fire} />}
      />
      <Trouble what="Not fired" cause={order?.trouble} />
    </>
  );
}

function titleOf(view: MatchView, me: Player, time: string): string {
  if (view.ended) return verdictFor(view.ended, me);
  return mayFire(view, me) ? `${time} Your turn`.trim() : "Opponent's turn";
}
