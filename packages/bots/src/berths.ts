import { type Board, indexOfCell, MARK } from "@battleship/core";
import { edgeAppeal } from "./edges.ts";
import { addAlong, type Line, lanesOf } from "./lines.ts";

/** A place where a ship can lie. */
export interface Berth extends Line {
  /** How many times likelier an edge player is to choose it than a uniform player. */
  readonly appeal: number;
}

/** The fleet's ships of one length, and the berths where one of them can lie if it has not been hit yet. */
export interface Kind {
  readonly length: number;
  readonly ships: number;
  readonly clear: Berth[];
  /** The mean appeal of the clear berths. It grows as misses use up the open water. */
  readonly appeal: number;
  /** For each cell, how many clear berths lie over it. */
  readonly cover: Float64Array;
  /** For each cell, how many clear berths lie over both it and the next cell in that direction. */
  readonly links: { readonly across: Float64Array; readonly down: Float64Array };
}

/** A berth over at least one hit. */
export interface StruckBerth extends Berth {
  /** An index into the kinds. */
  readonly kind: number;
}

export interface Survey {
  readonly kinds: readonly Kind[];
  readonly struck: readonly StruckBerth[];
}

/** Lists every berth that avoids the misses. */
export function surveyBerths({ rules, marks }: Board): Survey {
  const lanes = lanesOf(rules, marks);
  const struck: StruckBerth[] = [];
  const lengths = [...new Set(rules.ships)];
  // All the tables are views of one array, since allocating a typed array is slow.
  const tables = new Float64Array(3 * lengths.length * marks.length);
  const table = (number: number): Float64Array => tables.subarray(number * marks.length, (number + 1) * marks.length);
  const kinds = lengths.map((length, kind): Kind => {
    const appealOf = edgeAppeal(rules, length);
    const clear: Berth[] = [];
    for (const { start: first, step, length: room } of lanes) {
      for (let place = 0, sinceHit = 0; place < room; place++) {
        const end = first + place * step;
        sinceHit = marks[end] === MARK.hit ? 0 : sinceHit + 1;
        const start = end - (length - 1) * step;
        if (start < first) continue;
        const appeal = appealOf(start, step);
        if (sinceHit >= length) clear.push({ start, step, length, appeal });
        else struck.push({ start, step, length, appeal, kind });
      }
    }
    const cover = table(3 * kind);
    const links = { across: table(3 * kind + 1), down: table(3 * kind + 2) };
    for (const berth of clear) {
      addAlong(cover, berth, 1);
      addAlong(
        berth.step === 1 ? links.across : links.down,
        { start: berth.start, step: berth.step, length: length - 1 },
        1,
      );
    }
    const ships = rules.ships.filter((other) => other === length).length;
    const appeal = clear.reduce((sum, berth) => sum + berth.appeal, 0) / (clear.length || 1);
    return { length, ships, clear, appeal, cover, links };
  });
  return { kinds, struck };
}

/**
 * Keeps the berths that fit the reported sinks. A berth whose cells are all hit must have exactly one sink, on the last
 * of them to be hit. Any other berth must have none.
 */
export function agreeingWithSinks({ rules, shots }: Board, berths: readonly StruckBerth[]): StruckBerth[] {
  const turns = new Int32Array(rules.rows * rules.cols).fill(-1);
  for (const [turn, shot] of shots.entries()) turns[indexOfCell(rules, shot)] = turn;
  return berths.filter(({ start, step, length }) => {
    let sinks = 0;
    let hits = 0;
    let lastTurn = 0;
    for (let part = 0; part < length; part++) {
      const turn = turns[start + part * step] ?? -1;
      if (turn < 0) continue;
      hits++;
      lastTurn = Math.max(lastTurn, turn);
      if (shots[turn]?.result === "sunk") sinks++;
    }
    if (hits < length) return sinks === 0;
    const last = shots[lastTurn];
    return sinks === 1 && last?.result === "sunk" && (last.ship === undefined || rules.ships[last.ship] === length);
  });
}
