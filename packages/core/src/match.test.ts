import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  allCells,
  CLASSIC,
  decide,
  foldEvent,
  foldEvents,
  randomFleet,
  seededRandom,
  shipCells,
  startMatch,
  strike,
  targetOf,
} from "./index.ts";

const RULES = { rows: 3, cols: 3, ships: [2, 1] };
const FLEET = [
  { row: 0, col: 0, vertical: false },
  { row: 2, col: 2, vertical: false },
];
const PLAYERS = [
  { name: "a", protocol: "tcp", secret: "not for events" },
  { name: "b", protocol: "http" },
];

function open(fleets = [FLEET, FLEET], rules = RULES) {
  const events = [startMatch("m", rules, PLAYERS, 0)];
  const match = { view: foldEvents(events), fleets };
  const run = (command) => {
    const decided = decide(match, command, 0);
    if (!decided.ok) return decided.code;
    for (const event of decided.value) foldEvent(match.view, event);
    events.push(...decided.value);
    return decided.value.map((event) => [event.result ?? event.reason ?? event.type, event.ship].join("")).join(" ");
  };
  return { match, events, run };
}

const fire = (player, row, col) => ({ type: "fire", player, cell: { row, col } });

test.each([
  ["a miss", [], fire(1, 1, 1), "miss"],
  ["a hit", [], fire(1, 0, 1), "hit"],
  ["a sink", [], fire(1, 2, 2), "sunk1"],
  ["player 2 first", [], fire(2, 0, 0), "out-of-turn"],
  ["a second shot after a hit", [fire(1, 0, 0)], fire(1, 0, 1), "out-of-turn"],
  ["off the board", [], fire(1, 0, 3), "off-board"],
  ["a repeat", [fire(1, 0, 0), fire(2, 0, 0)], fire(1, 0, 0), "repeated"],
  ["a waste", [], { ...fire(1, 9, 9), type: "waste" }, "wasted"],
  ["the last hit", [fire(1, 0, 0), fire(2, 1, 0), fire(1, 2, 2), fire(2, 1, 1)], fire(1, 0, 1), "sunk0 sunk"],
  ["a shot after the end", [{ type: "end", winner: 2, reason: "resigned", detail: "" }], fire(1, 0, 0), "ended"],
  [
    "chat after the end",
    [{ type: "end", winner: 2, reason: "resigned", detail: "" }],
    { type: "chat", from: "a", text: "" },
    "chat",
  ],
  ["a report that nobody asked for", [], { type: "report", claim: { result: "hit" } }, "out-of-turn"],
])("%s", (_, before, command, outcome) => {
  const { run } = open();
  before.forEach(run);
  expect(run(command)).toBe(outcome);
});

test("the start carries only a player's name and protocol", () => {
  expect(open().events[0].players[0]).toEqual({ name: "a", protocol: "tcp" });
});

test("a player may waste 50 shots a cell, and the next is a foul", () => {
  const { run, match } = open();
  const waste = (player) => run({ ...fire(player, -1, 0), type: "waste" });
  for (let turn = 0; turn < 450; turn++) expect([waste(1), waste(2)]).toEqual(["wasted", "wasted"]);
  expect(waste(1)).toBe("foul");
  expect(match.view.ended.winner).toBe(2);
});

describe("a remote board", () => {
  /** Player 1 fires at the cells and the remote player claims the results. Gives the last outcome. */
  function claim(...shots) {
    const { run } = open([randomFleet(CLASSIC, seededRandom(1)), null], CLASSIC);
    return shots.reduce((_, [row, col, result, ship]) => {
      expect(run(fire(1, row, col))).toBe("aimed");
      const outcome = run({ type: "report", claim: { result, ship } });
      run({ ...fire(2, -1, -1), type: "waste" });
      return outcome;
    }, "");
  }
  const all = (count, result) =>
    allCells(CLASSIC)
      .slice(0, count)
      .map(({ row, col }) => [row, col, result]);

  test.each([
    [
      "a true sink",
      [
        [0, 0, "hit"],
        [0, 1, "sunk", 4],
      ],
      "sunk4",
    ],
    [
      "a sink in the middle of its line",
      [
        [0, 0, "hit"],
        [2, 0, "hit"],
        [1, 0, "sunk", 2],
      ],
      "sunk2",
    ],
    [
      "a sink with no name",
      [
        [0, 0, "hit"],
        [0, 1, "sunk"],
      ],
      "sunk",
    ],
    [
      "a sink on too short a line",
      [
        [0, 0, "hit"],
        [0, 1, "sunk", 0],
      ],
      "hit",
    ],
    [
      "a sink around a corner",
      [
        [0, 0, "hit"],
        [0, 1, "hit"],
        [1, 1, "sunk", 2],
      ],
      "hit",
    ],
    [
      "a ship that sinks twice",
      [
        [0, 0, "hit"],
        [0, 1, "sunk", 4],
        [5, 0, "hit"],
        [5, 1, "sunk", 4],
      ],
      "hit",
    ],
    [
      "a sink on another ship's hits",
      [
        [0, 0, "hit"],
        [0, 1, "sunk", 4],
        [0, 2, "sunk", 2],
      ],
      "hit",
    ],
    ["the 17th hit", all(17, "hit"), "sunk sunk"],
    ["the 83rd miss", all(83, "miss"), "miss"],
    ["the 84th miss", all(84, "miss"), "foul"],
  ])("%s", (_, shots, outcome) => {
    expect(claim(...shots)).toBe(outcome);
  });
});

test("any match ends when a fleet is gone, and an honest remote board changes nothing but `aimed`", () => {
  const cells = allCells(CLASSIC);
  const order = fc.shuffledSubarray(cells, { minLength: 100 });
  fc.assert(
    fc.property(fc.integer(), order, order, (seed, ...plans) => {
      const fleets = [0, 1].map((side) => randomFleet(CLASSIC, seededRandom(seed + side)));
      const [hosted, remote] = [open(fleets, CLASSIC), open([fleets[0], null], CLASSIC)];
      for (let shot = 0; !hosted.match.view.ended; shot++) {
        const command = { type: "fire", player: (shot % 2) + 1, cell: plans[shot % 2][shot >> 1] };
        const outcome = hosted.run(command);
        const first = remote.run(command);
        const truth = () => strike(targetOf(remote.match.view, 1), fleets[1], command.cell);
        expect(first === "aimed" ? remote.run({ type: "report", claim: truth() }) : first).toBe(outcome);
      }
      const shotsNeeded = (side) =>
        Math.max(
          ...[0, 1, 2, 3, 4]
            .flatMap((ship) => shipCells(CLASSIC, fleets[1 - side], ship))
            .map((cell) => plans[side].indexOf(cells[cell.row * 10 + cell.col])),
        );
      expect(hosted.match.view.ended.winner).toBe(shotsNeeded(0) <= shotsNeeded(1) ? 1 : 2);
      expect(hosted.events.map(({ seq }) => seq)).toEqual(hosted.events.map((_, index) => index + 1));
      expect(foldEvents(JSON.parse(JSON.stringify(hosted.events)))).toEqual(hosted.match.view);
    }),
    { seed: 2, numRuns: 100 },
  );
});
