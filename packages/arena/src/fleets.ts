import {
  indexOfCell,
  isOnBoard,
  type Placement,
  placementCells,
  type Random,
  type Rules,
  randomBelow,
  randomFleet,
} from "@battleship/core";

export const FLEET_STYLES = ["uniform", "edges", "apart"] as const;
export type FleetStyle = (typeof FLEET_STYLES)[number];

/** For each cell, row after row, the index of the ship on it. This makes a shot one look-up, for quick strategies. */
export type Layout = (number | undefined)[];

/** A person tries a few places for a ship, and starts the fleet again if none of them will do. */
const TRIES_A_SHIP = 100;
const TRIES_A_FLEET = 500;
const AROUND = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => ({ down, across })));

/**
 * `uniform` makes every legal fleet as likely as any other. In `edges` each ship lies along an edge, and in `apart` no
 * two touch, even at a corner. Gives nothing if no such fleet is found.
 */
export function layFleet(rules: Rules, style: FleetStyle, random: Random): Layout | undefined {
  for (let tries = 0; tries < TRIES_A_FLEET; tries++) {
    const layout = layInTurn(rules, (length, laid) => findPlace(rules, style, length, laid, random));
    if (layout) return layout;
  }
  if (style !== "uniform") return undefined;
  // The board is too crowded for random tries to succeed, but `randomFleet` can fill it.
  const packed = [...randomFleet(rules, random)];
  return layInTurn(rules, () => packed.shift());
}

function layInTurn(rules: Rules, place: (length: number, laid: Layout) => Placement | undefined): Layout | undefined {
  const layout: Layout = new Array(rules.rows * rules.cols);
  for (const [ship, length] of rules.ships.entries()) {
    const placement = place(length, layout);
    if (!placement) return undefined;
    for (const cell of placementCells(placement, length)) layout[indexOfCell(rules, cell)] = ship;
  }
  return layout;
}

function findPlace(
  rules: Rules,
  style: FleetStyle,
  length: number,
  laid: Layout,
  random: Random,
): Placement | undefined {
  const isFree = (row: number, col: number): boolean =>
    !isOnBoard(rules, { row, col }) || laid[indexOfCell(rules, { row, col })] === undefined;
  // For uniform fleets, any overlap starts the whole fleet again. Retrying one ship would favour some fleets.
  for (let tries = style === "uniform" ? 1 : TRIES_A_SHIP; tries > 0; tries--) {
    const placement = drawPlace(rules, length, style === "edges", random);
    const fits = placementCells(placement, length).every(({ row, col }) =>
      style === "apart" ? AROUND.every(({ down, across }) => isFree(row + down, col + across)) : isFree(row, col),
    );
    if (fits) return placement;
  }
  return undefined;
}

/** Any place on the board, or along its edges, is as likely as another. */
function drawPlace({ rows, cols }: Rules, length: number, isOnEdge: boolean, random: Random): Placement {
  const ways = (lines: number, side: number): number => (isOnEdge ? 2 : lines) * Math.max(0, side - length + 1);
  const vertical = randomBelow(random, ways(rows, cols) + ways(cols, rows)) >= ways(rows, cols);
  const lines = vertical ? cols : rows;
  const line = isOnEdge ? randomBelow(random, 2) * (lines - 1) : randomBelow(random, lines);
  const along = randomBelow(random, (vertical ? rows : cols) - length + 1);
  return vertical ? { row: along, col: line, vertical } : { row: line, col: along, vertical };
}
