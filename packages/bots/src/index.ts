import type { Board, Cell, Random } from "@battleship/core";
import { density } from "./density.ts";
import { hunt } from "./hunt.ts";
import { anyOpenCell } from "./pick.ts";

/** A pure function of the public board and the random numbers. It gives an open cell if there is one. */
export type Strategy = (board: Board, random: Random) => Cell;

/** Weakest first. */
export const STRATEGY_NAMES = ["random", "hunt", "density"] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

export const STRATEGIES: Readonly<Record<StrategyName, Strategy>> = { random: anyOpenCell, hunt, density };

export function isStrategyName(name: string): name is StrategyName {
  return Object.hasOwn(STRATEGIES, name);
}
