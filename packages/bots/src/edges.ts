import type { Size } from "@battleship/core";

// Few berths cross the cells of the border, so a search by chance alone comes to them last, and people hide their ships
// there. `density` therefore weighs two opponents: one who places uniformly, and an edge player.

/**
 * The odds that the opponent is an edge player, before the first shot. About a dozen misses in open water outweigh
 * them. Higher odds would waste shots on the edges of uniform fleets.
 */
export const EDGE_ODDS = 0.008;

/** How much an edge player likes a berth that lies along an edge, touches one with an end, or does neither. */
const LIKING = { along: 100, touching: 50, inner: 1 } as const;

/** For berths of this length: how many times likelier an edge player is to choose one than a uniform player. */
export function edgeAppeal({ rows, cols }: Size, length: number): (start: number, step: number) => number {
  const across = countBerths(rows, cols - length + 1);
  const down = countBerths(cols, rows - length + 1);
  const usual = (across.liking + down.liking) / (across.berths + down.berths);
  return (start, step) => {
    const row = Math.floor(start / cols);
    const col = start - row * cols;
    const liking =
      step === cols ? likingOf(col, cols, row, rows - length + 1) : likingOf(row, rows, col, cols - length + 1);
    return liking / usual;
  };
}

/** The liking for a berth in row (or column) number `line` of `lines`, at position `place` of `places` along it. */
function likingOf(line: number, lines: number, place: number, places: number): number {
  if (line === 0 || line === lines - 1) return LIKING.along;
  return place === 0 || place === places - 1 ? LIKING.touching : LIKING.inner;
}

/** How many berths an empty board has in one direction, and the sum of their likings. */
function countBerths(lines: number, places: number): { berths: number; liking: number } {
  if (places < 1) return { berths: 0, liking: 0 };
  const innerLines = Math.max(0, lines - 2);
  const innerPlaces = Math.max(0, places - 2);
  const ofInnerLine = (places - innerPlaces) * LIKING.touching + innerPlaces * LIKING.inner;
  return { berths: lines * places, liking: (lines - innerLines) * places * LIKING.along + innerLines * ofInnerLine };
}
