import type { MatchEvent, Player, ShotEvent } from "@battleship/core";
import type { Batch } from "@battleship/hub";

/** Results are stored as their index in this list, so its order must never change. */
const RESULTS = ["miss", "hit", "sunk", "wasted"] as const;

type PackedShot = [sinceFirst: number, player: Player, row: number, col: number, result: number, ship?: number];

/** The match, the first event's `seq` and `at`, and then the events: a shot as a tuple, any other as it is. */
export type Packed = [match: string, seq: number, at: number, events: (PackedShot | MatchEvent)[]];

/** Nearly all events are shots. As tuples they take an eighth of the bytes, and less time than compressing would. */
export function pack(batch: Batch): Packed {
  const { match = "", seq = 0, at = 0 } = batch[0] ?? {};
  return [match, seq, at, batch.map((event) => (event.type === "shot" ? packShot(event, at) : event))];
}

function packShot(shot: ShotEvent, firstAt: number): PackedShot {
  const { at, player, row, col, result } = shot;
  const [since, code] = [at - firstAt, RESULTS.indexOf(result)];
  return result === "sunk" && shot.ship !== undefined
    ? [since, player, row, col, code, shot.ship]
    : [since, player, row, col, code];
}

export function unpack([match, firstSeq, firstAt, events]: Packed): MatchEvent[] {
  return events.map((item, index): MatchEvent => {
    if (!Array.isArray(item)) return item;
    const [since, player, row, col, code, ship] = item;
    const result = RESULTS[code];
    if (!result) throw new Error(`match ${match} has a shot with the unknown result ${code}`);
    const shot = { match, seq: firstSeq + index, at: firstAt + since, type: "shot", player, row, col, result } as const;
    return ship === undefined ? shot : Object.assign(shot, { ship });
  });
}
