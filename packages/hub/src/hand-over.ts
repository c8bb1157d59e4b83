import type { Subject } from "rxjs";
import { isTiedToConnection } from "./returning.ts";
import type { RoomHost } from "./room.ts";
import type { RoomSeat } from "./seat.ts";
import { shardOf } from "./shards.ts";

export interface HandOverHost extends RoomHost {
  readonly seats: ReadonlySet<RoomSeat>;
  /** Tells spectators which rooms have gone. */
  readonly handOvers: Subject<(room: string) => boolean>;
}

/** What moving a shard to another gateway would cost, from the least to the most. A shard that is not in use costs nothing. */
export const MOVE_COSTS = ["a retry", "a connection", "a match"] as const;
export type MoveCost = (typeof MOVE_COSTS)[number];

export function costsOfMoving({ rooms, seats, tables }: HandOverHost): Map<number, MoveCost> {
  const costs = new Map<number, MoveCost>();
  for (const { name } of rooms.values()) costs.set(shardOf(name), "a retry");
  for (const { name, hasObservers } of rooms.values()) if (hasObservers) costs.set(shardOf(name), "a connection");
  for (const seat of seats) if (isTiedToConnection(seat)) costs.set(shardOf(seat.room), "a connection");
  for (const table of tables.values()) if (table.isAtRisk) costs.set(shardOf(table.room), "a match");
  return costs;
}

/** Forgets these rooms and writes nothing more about them. Their next owner recovers them just as after a crash. */
export function handOver(host: HandOverHost, isLeaving: (room: string) => boolean): void {
  for (const seat of host.seats) if (isLeaving(seat.room)) seat.handOver();
  const rooms = [...host.rooms.values()].filter(({ name }) => isLeaving(name));
  // Spectators must hear of the move before the tables close, or they would take that for the end of the match.
  host.commits.afterCommit(() => {
    for (const room of rooms) room.flushRelay();
    host.handOvers.next(isLeaving);
  });
  for (const room of rooms) room.handOver();
}
