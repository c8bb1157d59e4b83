export { digitsOfCode, isMeantAsCode, makeCode } from "./codes.ts";
export { decideTournament, type TournamentCommand, type TournamentRejection } from "./commands.ts";
export {
  type CrossTable,
  type EntryState,
  type GradeBook,
  hasMoreToPlay,
  type IssuedCodes,
  MOST_ENTRANTS,
  MOST_MATCHES,
  type Newcomers,
  PRESENCES,
  type Presence,
  type ResultPage,
  type ResultQuery,
  type RosterLine,
  STATUSES,
  type Standing,
  type TournamentPlan,
  type TournamentState,
  type TournamentStatus,
  type TournamentSummary,
} from "./contract.ts";
export type { Details, Enrolment, MatchResult, TournamentEvent } from "./events.ts";
export { nameKey, tidyName } from "./names.ts";
export { fitRatings, type Rating } from "./ratings.ts";
export { allPairs, type LiveCount, nextMatch, statusOf } from "./schedule.ts";
export { placesOf, ratingsOf, type Score, scoresOf } from "./standings.ts";
export { type Entrant, entrantOf, foldTournament, type Tournament } from "./tournament.ts";
