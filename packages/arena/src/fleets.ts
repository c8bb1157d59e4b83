import {
  type Fleet,
  indexOfCell,
  isOnBoard,
  type Placement,
  placementCells,
  type Random,
  type Rules,
  randomFleet,
} from "@battleship/core";

export const FLEET_STYLES = ["uniform", "edges", "apart"] as const;
export type FleetStyle = (typeof FLEET_STYLES)[number];

/** A person tries a few places for a ship, and starts the fleet again if none of them will do. */
const TRIES_A_SHIP = 100;
const TRIES_A_FLEET = 500;

/**
 * `uniform` makes every legal fleet as likely as any other. In `edges` each ship lies along an edge, and in `apart` no
 * two touch, even at a corner. Gives nothing if no such fleet is found.
 */
export function placeFleet(rules: Rules, style: FleetStyle, random: Random): Fleet | undefined {
  if (style === "uniform") return randomFleet(rules, random);
  for (let tries = 0; tries < TRIES_A_FLEET; tries++) {
    const fleet = placeInTurn(rules, style, random);
    if (fleet) return fleet;
  }
  return undefined;
}

function placeInTurn(rules: Rules, style: FleetStyle, random: Random): Fleet | undefined {
  const barred = new Uint8Array(rules.rows * rules.cols);
  const margin = style === "apart" ? [-1, 0, 1] : [0];

  function findPlace(length: number): Placement | undefined {
    for (let tries = 0; tries < TRIES_A_SHIP; tries++) {
      const [drawn] = randomFleet({ ...rules, ships: [length] }, random);
      const placement = drawn && style === "edges" ? pushToEdge(rules, drawn, random) : drawn;
      if (placement && placementCells(placement, length).every((cell) => !barred[indexOfCell(rules, cell)]))
        return placement;
    }
    return undefined;
  }

  const fleet: Placement[] = [];
  for (const length of rules.ships) {
    const placement = findPlace(length);
    if (!placement) return undefined;
    fleet.push(placement);
    for (const { row, col } of placementCells(placement, length)) {
      const around = margin.flatMap((down) => margin.map((across) => ({ row: row + down, col: col + across })));
      for (const cell of around) if (isOnBoard(rules, cell)) barred[indexOfCell(rules, cell)] = 1;
    }
  }
  return fleet;
}

function pushToEdge({ rows, cols }: Rules, placement: Placement, random: Random): Placement {
  const isFar = random() < 0.5;
  return placement.vertical ? { ...placement, col: isFar ? cols - 1 : 0 } : { ...placement, row: isFar ? rows - 1 : 0 };
}
