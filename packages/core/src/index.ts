export type { AdminLocation, AdminSeat } from "./admin-seat.ts";
export {
  type Board,
  checkTarget,
  earlierShot,
  isHit,
  landShot,
  MARK,
  makeBoard,
  type Outcome,
  recordShot,
  type Shot,
  shipsAfloat,
  strike,
} from "./board.ts";
export { allCells, type Cell, cellAtIndex, indexOfCell, isOnBoard, isSameCell, type Size } from "./cell.ts";
export { counted } from "./counted.ts";
export {
  type AimedEvent,
  type ChatEvent,
  type ChatLine,
  type Contestant,
  END_REASONS,
  type EndedEvent,
  type Ending,
  type LandedEvent,
  type MatchEvent,
  ofPlayer,
  opponentOf,
  type Pair,
  type Player,
  PROTOCOLS,
  type Protocol,
  type ShotEvent,
  type Stamp,
  type StartedEvent,
} from "./events.ts";
export { checkFleet, type Fleet, isSameFleet, type Placement, placementCells, shipAt, shipCells } from "./fleet.ts";
export { type Command, checkLive, decide, type Match, type Rejection, startMatch } from "./match.ts";
export { describeEnding, describeOutcome, GATEWAY_NAME, shownName } from "./narration.ts";
export { ordinal } from "./ordinal.ts";
export { packFleet, randomFleet } from "./placing.ts";
export { type Random, randomBelow, seededRandom } from "./random.ts";
export { type Redaction, redactEvent, redactPlayers, redactSummary, redactView, standInName } from "./redaction.ts";
export { accept, messageOf, type Refusal, type Result, refuse } from "./result.ts";
export { roomRules } from "./room-rules.ts";
export { CLASSIC, CLASSIC_SHIPS, fleetCells, isClassic, type Rules, shipName } from "./rules.ts";
export { markOf, type Square, squaresOf } from "./squares.ts";
export {
  copyView,
  foldEvent,
  foldEvents,
  type MatchSummary,
  type MatchView,
  mayFire,
  shotsFired,
  summarize,
  targetOf,
} from "./view.ts";
