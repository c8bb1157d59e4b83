import type { Cell, Fleet, Outcome, Pair, Player } from "@battleship/core";
import type { Meter } from "../meter.ts";
import type { Script } from "../scripts.ts";

/** Both players of one match, over some protocol. */
export interface Duel {
  fire(player: Player, cell: Cell): void;
  close(): void;
}

export interface Pairing {
  readonly room: string;
  readonly fleets: Pair<Fleet>;
}

/** `onResult` is called once a shot, when the next player could act on it. */
export type OpenDuel = (pairing: Pairing, onResult: (result: Outcome["result"]) => void) => Promise<Duel>;

const SEATED_AT_A_TIME = 200;
let rooms = 0;

export function freshRoom(): string {
  return `room-${rooms++}`;
}

/** Plays a script to its end, or until the meter stops, and throws at any wrong answer. */
export function playScript(
  open: OpenDuel,
  { fleets, shots }: Script,
  meter: Meter,
  room = freshRoom(),
  gate?: () => Promise<void>,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let duel: Duel | undefined;
    let turn = 0;
    let firedAt = 0;

    function next(): void {
      const shot = shots[turn];
      firedAt = performance.now();
      if (shot && meter.isRunning) duel?.fire(turn % 2 ? 2 : 1, shot);
      else resolve(duel?.close());
    }

    function onResult(result: Outcome["result"]): void {
      const expected = shots[turn++]?.result;
      if (result !== expected) reject(new Error(`shot ${turn} was answered ${result}, not ${expected}`));
      meter.record(firedAt);
      next();
    }

    open({ room, fleets }, onResult)
      .then((opened) => {
        duel = opened;
        return gate?.();
      })
      .then(next, reject);
  });
}

/** Keeps that many matches going at once, each followed by another. */
export function keepPlaying(
  open: OpenDuel,
  scripts: readonly Script[],
  atOnce: number,
  meter: Meter,
  roomOf: (lane: number) => string = freshRoom,
): Promise<unknown> {
  const lanes = Array.from({ length: atOnce }, async (_, lane) => {
    for (let played = lane; meter.isRunning; played += 7) {
      const script = scripts[played % scripts.length];
      if (script) await playScript(open, script, meter, roomOf(lane));
    }
  });
  return Promise.all(lanes);
}

/**
 * Seats that many matches before any fires, and gives the function that sets them off. A busy Node server accepts
 * only one connection a turn of its loop, so matches that began as they came would never all be live at once.
 */
export async function seatAll(
  count: number,
  play: (gate: () => Promise<void>) => Promise<void>,
): Promise<() => Promise<unknown>> {
  let open = (): void => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  const matches: Promise<void>[] = [];
  const seatOne = (): Promise<void> =>
    new Promise((seated) => {
      matches.push(play(() => Promise.resolve(seated()).then(() => gate)));
    });
  while (matches.length < count) {
    await Promise.all(Array.from({ length: Math.min(SEATED_AT_A_TIME, count - matches.length) }, seatOne));
  }
  return () => {
    open();
    return Promise.all(matches);
  };
}
