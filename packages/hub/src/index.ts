export type {
  AbsenceCause,
  Guest,
  Hub,
  Matches,
  Occupant,
  Order,
  Redacted,
  Seat,
  Seating,
  SeatRequest,
  SeatView,
  ShotAnswer,
  Span,
  Watch,
} from "./contract.ts";
export { MOVE_COSTS, type MoveCost } from "./hand-over.ts";
export { type HubControl, openHub } from "./hub.ts";
export type {
  Batch,
  Changes,
  Edit,
  Journal,
  MatchQuery,
  MatchRecord,
  RoomRecord,
  SeatChange,
  SeatRecord,
  Unfinished,
} from "./journal.ts";
export { DEFAULT_LIMITS, type Limits } from "./limits.ts";
export { NO_SUCH_MATCH } from "./matches.ts";
export { roomThatCreates, tournamentRoom } from "./names.ts";
export { PUBLIC_ROOM } from "./room.ts";
export { CHAT_CLOSED } from "./room-guest.ts";
export { hashSecret, isSameSecret, makeSecret, secretRandom } from "./secrets.ts";
export { ALL_SHARDS, NOT_HERE, SHARDS, shardOf } from "./shards.ts";
export type { TournamentViews } from "./tournaments/contract.ts";
