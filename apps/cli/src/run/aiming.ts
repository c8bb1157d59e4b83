import { createInterface } from "node:readline";
import { type Board, type Cell, checkTarget, type Fleet, messageOf, seededRandom } from "@battleship/core";
import type { Session } from "@battleship/sessions";
import type { Strategist } from "../strategies/strategist.ts";
import { drawSeed } from "../strategy.ts";
import { drawPanels } from "../terminal/boards.ts";
import { say, warn } from "../terminal/text.ts";
import { parseTyped, TYPING_HELP } from "../terminal/typed.ts";
import { TypedLines } from "../terminal/typed-lines.ts";

export interface Turn {
  readonly session: Session;
  readonly fleet: Fleet;
  readonly own: Board;
  readonly target: Board;
}

/** Gives an open cell, or nothing to resign. */
export type Picker = (turn: Turn) => Promise<Cell | undefined>;

/** Who picks the cells at which a folder's client fires. */
export interface Aiming {
  readonly isByHand: boolean;
  /** The longest that a strategy can take over one cell. */
  readonly longestMs: number;
  newGame(): Promise<Picker>;
}

export function byStrategy(strategy: Strategist): Aiming {
  async function newGame(): Promise<Picker> {
    const seed = drawSeed();
    const [choose, random] = [await strategy.newGame(seed), seededRandom(seed)];
    return async ({ target }) => choose(target, random);
  }
  return { isByHand: false, longestMs: strategy.longestMs, newGame };
}

export function byHand(): Aiming {
  const lines = new TypedLines(createInterface({ input: process.stdin }));

  async function pick({ session, fleet, own, target }: Turn): Promise<Cell | undefined> {
    const panels = drawPanels([
      { title: "Your fleet", board: own, fleet },
      { title: "Your shots", board: target },
    ]);
    process.stdout.write(`${panels.join("\n")}\n`);
    say(`Your turn. ${TYPING_HELP}`);
    while (true) {
      const line = await lines.next();
      const typed = line === undefined ? ({ kind: "quit" } as const) : parseTyped(line);
      if (typed.kind === "quit") return undefined;
      if (typed.kind === "say") await session.say(typed.text).catch((error) => warn(`not said: ${messageOf(error)}`));
      else if (typed.kind !== "fire") say(TYPING_HELP);
      else {
        const refusal = checkTarget(target, typed.cell);
        if (!refusal) return typed.cell;
        say(`Not fired: ${refusal.message}.`);
      }
    }
  }

  return { isByHand: true, longestMs: 0, newGame: async () => pick };
}
