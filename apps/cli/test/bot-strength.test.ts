import { createRequire } from "node:module";
import { type Cell, CLASSIC, checkFleet, type Fleet, randomFleet, seededRandom, shipCells } from "@battleship/core";
import { expect, test } from "vitest";
import { REPORTS, shotsToSink } from "../../../packages/bots/test/play.ts";

// These play 1,200 games, so Node itself loads the built strategies. Through Vitest's module loader they are much slower.
const { STRATEGIES } = createRequire(import.meta.url)("../../../dist/index.js");

// Each bound is the long-run mean and about three standard errors of 200 games.
test.each([
  ["hunt", "named", 53.5],
  ["density", "named", 46],
  ["density", "unnamed", 46.5],
  ["density", "silent", 49.5],
] as const)("%s with %s sinks averages under %d shots", (name, report, bound) => {
  const random = seededRandom(3);
  const fleets = Array.from({ length: 200 }, () => randomFleet(CLASSIC, random));
  const shots = fleets.reduce((sum, fleet) => sum + shotsToSink(STRATEGIES[name], CLASSIC, fleet, REPORTS[report]), 0);
  expect(shots / fleets.length).toBeLessThan(bound);
});

// A search that ignores edge players needs 50 and 48 shots for these.
test.each([
  ["lie along", "every", 41],
  ["touch", "some", 46],
] as const)("density is not slowed by ships that all %s an edge", (_, parts, bound) => {
  const random = seededRandom(3);
  const isOnEdge = ({ row, col }: Cell) => row % 9 === 0 || col % 9 === 0;
  function edgeFleet(): Fleet {
    const fleet = CLASSIC.ships.map((length) => {
      const alone = { ...CLASSIC, ships: [length] };
      for (;;) {
        const drawn = randomFleet(alone, random);
        if (shipCells(alone, drawn, 0)[parts](isOnEdge)) return drawn[0];
      }
    });
    return checkFleet(CLASSIC, fleet) ? edgeFleet() : fleet;
  }
  const games = Array.from({ length: 200 }, () => shotsToSink(STRATEGIES.density, CLASSIC, edgeFleet(), REPORTS.named));
  expect(games.reduce((sum, shots) => sum + shots) / games.length).toBeLessThan(bound);
});
