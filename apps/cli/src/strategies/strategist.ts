import { type Board, type Cell, checkTarget, type Random } from "@battleship/core";

/** Gives an open cell. A user's own strategy may take its time, or fail with a `StrategyFault`. */
export type Chooser = (board: Board, random: Random) => Cell | Promise<Cell>;

/** A strategy of any kind, which plays one game at a time. */
export interface Strategist {
  /** The longest that one choice can take. */
  readonly longestMs: number;
  /**
   * Makes it ready, whatever became of its last game, or throws `Refused` if it cannot be started at all.
   * The chooser's `random` must be `seededRandom(seed)`: another process cannot be handed that, and makes its own.
   */
  newGame(seed: number): Promise<Chooser>;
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

/** It costs the strategy its game. The message follows the words "the strategy". */
export class StrategyFault extends Error {}

const QUOTED_CHARACTERS = 200;

/** A strategy's own words, cut to fit in a message. */
export function excerpt(text: string): string {
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
}

/** The open cell that an answer names. `written` is the answer as its author would know it. */
export function openCellOf(board: Board, answer: unknown, written: string): Cell {
  const { row, col } = Object(answer);
  const isCell = Number.isInteger(row) && Number.isInteger(col);
  const fault = isCell ? checkTarget(board, { row, col })?.message : "it must give { row, col }, two whole numbers";
  if (fault) throw new StrategyFault(`chose ${excerpt(written)}: ${fault}`);
  return { row, col };
}

/** The board as another process gets it. A shot of a match is an event with more fields, which are left out. */
export function questionOf({ rules: { rows, cols, ships }, marks, shots }: Board): object {
  return {
    rules: { rows, cols, ships },
    marks: Array.from(marks),
    shots: shots.map(({ row, col, result, ship }) => ({ row, col, result, ship })),
  };
}
