// The messages between the command and module-host.ts, the process in which a user's module runs.
import type { Rules, Shot } from "@battleship/core";

/** The module's own prints share the host's standard output, so each reply starts with this mark and ends its line. */
export const REPLY_MARK = "\u0000reply\u0000";

/** Asks for the next shot. The host remembers the game so far, so a question stays short however long the game is. */
export interface ModuleQuestion {
  /** Present in the first question of each game. */
  readonly newGame?: { readonly seed: number; readonly rules: Rules } | undefined;
  /** The shots since the previous question. */
  readonly newShots: readonly Shot[];
}

/** The first reply says whether the module was loaded, and each later one answers a question. */
export interface ModuleReply {
  readonly fault?: string;
  readonly cell?: { readonly row: unknown; readonly col: unknown };
  /** If the module returned something other than a cell, that value as `console.log` would show it. */
  readonly written?: string;
}
