// What the API can see of tournaments. As everywhere in the hub, an answer is held back until all that it
// shows is on disk.
import type { Result } from "@battleship/core";
import type {
  CrossTable,
  EntryState,
  GradeBook,
  IssuedCodes,
  ResultPage,
  ResultQuery,
  TournamentCommand,
  TournamentPlan,
  TournamentRejection,
  TournamentState,
  TournamentSummary,
} from "@battleship/tournament";

export type TournamentRefusal =
  TournamentRejection | "name-too-long" | "name-reserved" | "unknown-strategy" | "disk-full" | "no-owner";

/** The ways of looking at one tournament. Each gives plain data that later play does not change. */
export interface TournamentViews {
  state(): TournamentState;
  crossTable(): CrossTable;
  results(query: ResultQuery): ResultPage;
  gradeBook(): GradeBook;
}

export interface Tournaments {
  create(plan: TournamentPlan): Promise<Result<IssuedCodes, TournamentRefusal>>;
  /** Gives the codes that the command has issued, if any. */
  run(id: string, command: TournamentCommand): Promise<Result<IssuedCodes, TournamentRefusal>>;
  /** Oldest first. */
  list(): Promise<TournamentSummary[]>;
  read<Value>(id: string, select: (views: TournamentViews) => Value): Promise<Result<Value, "not-found" | "no-owner">>;
  /** Whether `sit` and `observe` would take this name for an entry code. */
  isCode(name: string): boolean;
  /** Unlike `sit`, this also finds the codes of tournaments that finished long ago. */
  entry(code: string): Promise<Result<EntryState, "unknown-entry" | "no-owner">>;
  /** The room of the tournament that once issued this code, even if another gateway is running it. */
  roomOfCode(code: string): Promise<string | undefined>;
}
