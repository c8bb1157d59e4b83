import type { Rules, Shot } from "@battleship/core";

/** A module may print what it likes, so each reply of its host follows this mark and ends the line. */
export const REPLY_MARK = "\u0000reply\u0000";

export interface ModuleQuestion {
  /** Only the first question of a game has one. */
  readonly seed?: number;
  readonly rules: Rules;
  readonly shots: Shot[];
}

/** The first reply says whether the module was loaded, and each later one answers a question. */
export interface ModuleReply {
  readonly fault?: string;
  readonly cell?: { readonly row: unknown; readonly col: unknown };
  /** What the module gave, as its author would know it. */
  readonly written?: string;
}
