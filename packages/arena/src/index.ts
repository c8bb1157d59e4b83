export { type Comparison, compare, type Duel, FAULTED, type Standing, type Tally } from "./compare.ts";
export { FLEET_STYLES, type FleetStyle } from "./fleets.ts";
export { dealGame, type Game, type Setup } from "./game.ts";
export type { Interval } from "./intervals.ts";
