import {
  allCells,
  CLASSIC,
  type Fleet,
  landShot,
  makeBoard,
  type Pair,
  type Random,
  type Rules,
  randomFleet,
  type Shot,
  seededRandom,
  shipAt,
} from "@battleship/core";

/** A whole match worked out beforehand, so that the load is cheap and every answer can be checked. */
export interface Script {
  readonly fleets: Pair<Fleet>;
  /** Player 1's and player 2's in turn, up to the winning one. */
  readonly shots: readonly Shot[];
}

/** `skill` 0 fires at random, some 185 shots a classic match; 1 takes about 90, as a good bot does. */
export function makeScripts(count: number, rules: Rules = CLASSIC, skill = 0): Script[] {
  const random = seededRandom(count);
  return Array.from({ length: count }, () => {
    const fleets = [randomFleet(rules, random), randomFleet(rules, random)] as const;
    const [first, second] = [volley(rules, fleets[1], random, skill), volley(rules, fleets[0], random, skill)];
    const length = Math.min(2 * first.length - 1, 2 * second.length);
    return { fleets, shots: Array.from({ length }, (_, turn) => (turn % 2 ? second : first)[turn >> 1] ?? []).flat() };
  });
}

/** One player's shots at a fleet, up to the one that sinks the last ship. */
export function volley(rules: Rules, fleet: Fleet, random: Random, skill: number): Shot[] {
  const board = makeBoard(rules);
  const ranked = allCells(rules).map((cell) => ({
    cell,
    rank: random() / (shipAt(rules, fleet, cell) === undefined ? 1 : 1 + 1.7 * skill),
  }));
  for (const { cell } of ranked.sort((a, b) => a.rank - b.rank)) if (board.hitsLeft > 0) landShot(board, fleet, cell);
  return board.shots;
}
