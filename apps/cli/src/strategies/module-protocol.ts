// The messages between the command and module-host.ts, the process in which a user's module runs.
import type { Board, Cell, Rules, Shot } from "@battleship/core";
import { type ArenaGame, type ArenaResult, excerpt, openCellOf, StrategyFault } from "./strategist.ts";

/** The module's own prints share the host's standard output, so each reply starts with this mark and ends its line. */
export const REPLY_MARK = "\u0000reply\u0000";

/**
 * During an arena game, the host sends an empty reply before a move if it has sent nothing for this long. So a longer
 * silence than this and the time limit together means that one move has taken too long.
 */
export const HEARTBEAT_MS = 20;

/** Asks for the next shot. The host remembers the game so far, so a question stays short however long the game is. */
export interface ShotQuestion {
  /** Present in the first question of each game. */
  readonly newGame?: { readonly seed: number; readonly rules: Rules } | undefined;
  /** The shots since the previous question. */
  readonly newShots: readonly Shot[];
}

export type ModuleQuestion = ShotQuestion | { readonly arenaGame: ArenaGame };

/** The first reply says whether the module was loaded, and each later one answers a question. */
export interface ModuleReply {
  readonly fault?: string;
  readonly cell?: { readonly row: unknown; readonly col: unknown };
  /** If the module returned something other than a cell, that value as `console.log` would show it. */
  readonly written?: string;
  readonly arenaResult?: ArenaResult;
}

/** The open cell that a reply names. Any other reply throws a `StrategyFault`. */
export function cellIn({ fault, cell, written = JSON.stringify(cell) }: ModuleReply, board: Board): Cell {
  if (fault) throw new StrategyFault(excerpt(fault));
  return openCellOf(board, cell, written);
}
