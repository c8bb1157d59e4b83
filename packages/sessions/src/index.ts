export { askEntry } from "./entry.ts";
export { asNews } from "./http-news.ts";
export { type Played, type Playing, playMatch, resultOf, type Verdict } from "./match.ts";
export { openSession } from "./open.ts";
export {
  describeEnd,
  describeTurn,
  type Fired,
  hostOf,
  isEnding,
  type News,
  type RemoteBoard,
  requireClassic,
  type Session,
  shotAtMe,
  untilEnded,
  type Venue,
} from "./session.ts";
export { observeTcp } from "./tcp.ts";
export { readHello, relayTcpClient, tcpVenueOf } from "./tcp-relay.ts";
