export { STRATEGIES, type Strategy } from "@battleship/bots";
export type {
  AimedEvent,
  Board,
  Cell,
  ChatEvent,
  ChatLine,
  Contestant,
  EndedEvent,
  Ending,
  Fleet,
  MatchEvent,
  MatchSummary,
  MatchView,
  Outcome,
  Placement,
  Player,
  Random,
  Rules,
  Shot,
  ShotEvent,
  StartedEvent,
} from "@battleship/core";
export { CLASSIC, foldEvent, MARK, makeBoard, mayFire, seededRandom, targetOf } from "@battleship/core";
export type { SeatOptions, SeatState, SeatTicket } from "@battleship/http/contract";
export {
  type CrossTable,
  type EntryState,
  type GradeBook,
  hasMoreToPlay,
  type IssuedCodes,
  type Presence,
  type ResultPage,
  type ResultQuery,
  type Standing,
  type TournamentPlan,
  type TournamentState,
  type TournamentSummary,
} from "@battleship/tournament";
export { type Admin, openAdmin, type TournamentAdmin } from "./admin.ts";
export type { AdminSeat, AdminStatus, RoomSettings } from "./admin-contract.ts";
export { type FollowOptions, followMatch, followRoom } from "./follow.ts";
export {
  getEvents,
  getFleets,
  getMatch,
  getRoom,
  listMatches,
  type MatchFilter,
  type MatchPage,
  type RoomInfo,
} from "./matches.ts";
export { recordShot } from "./record-shot.ts";
export { GatewayError, isTransient } from "./request.ts";
export { openSeat, type Seat, takeSeat } from "./seat.ts";
export { getCrossTable, getEntry, getResults, getTournament } from "./tournaments.ts";
