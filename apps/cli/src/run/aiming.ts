import { createInterface } from "node:readline";
import { type Board, type Cell, checkTarget, type Fleet, messageOf, seededRandom } from "@battleship/core";
import type { Session } from "@battleship/sessions";
import type { Strategist } from "../strategies/strategist.ts";
import { drawSeed } from "../strategy.ts";
import { drawPanels } from "../terminal/boards.ts";
import { say, warn } from "../terminal/text.ts";
import { parseTyped, TYPING_HELP } from "../terminal/typed.ts";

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
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  let next: Promise<IteratorResult<string>> | undefined;
  let latest: Turn | undefined;

  async function pick(turn: Turn): Promise<Cell | undefined> {
    const { session, fleet, own, target } = turn;
    latest = turn;
    const panels = drawPanels([
      { title: "Your fleet", board: own, fleet },
      { title: "Your shots", board: target },
    ]);
    process.stdout.write(`${panels.join("\n")}\n`);
    say(`Your turn. ${TYPING_HELP}`);
    while (true) {
      // A match can end while its question is open. The line that is typed next then belongs to the next match.
      next ??= lines.next();
      const { done, value } = await next;
      if (latest !== turn) return undefined;
      next = undefined;
      const typed = done ? ({ kind: "quit" } as const) : parseTyped(value);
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
