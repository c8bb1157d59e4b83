export type {
  Guest,
  Hub,
  Matches,
  Occupant,
  Order,
  Seat,
  Seating,
  SeatRequest,
  SeatView,
  ShotAnswer,
  Span,
  Watch,
} from "./face.ts";
export { type HubControl, openHub } from "./hub.ts";
export type { Batch, Changes, Journal, MatchQuery, MatchRecord, SeatRecord, Unfinished } from "./journal.ts";
export { DEFAULT_LIMITS, type Limits } from "./limits.ts";
export { PUBLIC_ROOM, type RoomSpec } from "./room.ts";
export { CHAT_CLOSED } from "./room-guest.ts";
export { hashSecret, isSameSecret, makeSecret, secretRandom } from "./secrets.ts";
