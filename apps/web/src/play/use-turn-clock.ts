import type { Seat } from "@battleship/client";
import { type MatchView, shotsFired } from "@battleship/core";
import { useEffect, useState } from "preact/hooks";
import { usePolled } from "../use-polled.ts";

/** The deadline is read again this often, because a restart of the gateway gives the turn its whole time again. */
const POLL_MS = 5000;

/** The milliseconds that are left of the current turn, as the gateway counts them. It updates every second. */
export function useTurnClock(seat: Seat, view: MatchView): number | undefined {
  async function askDeadline(): Promise<number | undefined> {
    const leftMs = view.ended ? null : (await seat.state()).turnLeftMs;
    return leftMs === null ? undefined : Date.now() + leftMs;
  }
  const { value: deadline, isAway } = usePolled(askDeadline, POLL_MS, view.ended ? "ended" : shotsFired(view));
  const [, setTick] = useState(0);
  const leftMs = deadline === undefined || isAway ? undefined : Math.max(0, deadline - Date.now());
  useEffect(() => {
    const timer = leftMs ? setTimeout(() => setTick((tick) => tick + 1), (leftMs % 1000) + 1) : undefined;
    return () => clearTimeout(timer);
  }, [leftMs]);
  return leftMs;
}
