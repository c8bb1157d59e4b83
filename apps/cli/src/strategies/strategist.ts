import type { Setup } from "@battleship/arena";
import { type Board, type Cell, checkTarget, type Random, type Rules, type Shot } from "@battleship/core";

/** Gives an open cell. A user's own strategy may take its time, or fail with a `StrategyFault`. */
export type Chooser = (board: Board, random: Random) => Cell | Promise<Cell>;

/** One game of the arena, which `dealGame` can deal in any process. */
export interface ArenaGame {
  readonly setup: Setup;
  readonly number: number;
  readonly isTimed: boolean;
}

export interface ArenaResult {
  readonly shots: number;
  /** How long each move took. It may be empty if the game was not timed. */
  readonly moveMs: readonly number[];
}

/** A strategy of any kind, which plays one game at a time. */
export interface Strategist {
  /** The longest that one choice can take. */
  readonly longestMs: number;
  /**
   * Starts a game, however the last one ended. Throws `Refused` if the strategy cannot be started at all. Pass
   * `seededRandom(seed)` to the chooser: a function cannot be sent to another process, so a module gets a generator
   * made from the same seed.
   */
  newGame(seed: number): Promise<Chooser>;
  /**
   * Plays a whole game inside the strategy's own process, and fails in the same ways as `newGame` and its chooser.
   * Modules have this, since sending each move between two processes takes far longer than most of them think.
   */
  playArenaGame?(seed: number, game: ArenaGame): Promise<ArenaResult>;
  /** Ends its process, and so all that it remembers. A later game starts another. */
  stop(): void;
}

export interface Hosting {
  /** The time limit for one choice. */
  readonly moveMs: number;
  /** How much more a process may take for starting. */
  readonly startMs: number;
  /** Where the strategy's own standard output is shown. */
  readonly output: NodeJS.WritableStream;
}

/** Something that the strategy did wrong, which loses it the game. The message continues "the strategy …". */
export class StrategyFault extends Error {}

const QUOTED_CHARACTERS = 200;

/** A strategy's own words, cut to fit in a message. */
export function excerpt(text: string): string {
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
}

/** Checks that an answer names an open cell. `written` is the answer as text, for the error message. */
export function openCellOf(board: Board, answer: unknown, written: string): Cell {
  const { row, col } = Object(answer);
  const isCell = Number.isInteger(row) && Number.isInteger(col);
  const fault = isCell ? checkTarget(board, { row, col })?.message : "it must give { row, col }, two whole numbers";
  if (fault) throw new StrategyFault(`chose ${excerpt(written)}: ${fault}`);
  return { row, col };
}

/** In a match, the rules and shots carry more fields than a strategy is promised. These two leave the others out. */
export function plainRules({ rows, cols, ships }: Rules): Rules {
  return { rows, cols, ships };
}

export function plainShot({ row, col, result, ship }: Shot): Shot {
  return { row, col, result, ship };
}
