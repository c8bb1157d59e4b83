import { createInterface } from "node:readline";
import { type Board, type Cell, checkTarget, type Fleet, messageOf } from "@battleship/core";
import type { Session } from "@battleship/sessions";
import type { Chooser } from "../strategy.ts";
import { drawPanels } from "../terminal/boards.ts";
import { say, warn } from "../terminal/text.ts";
import { parseTyped, TYPING_HELP } from "../terminal/typed.ts";

export interface Turn {
  readonly session: Session;
  readonly fleet: Fleet;
  readonly own: Board;
  readonly target: Board;
}

/** Who picks the cells at which a folder's client fires. */
export interface Aiming {
  readonly isByHand: boolean;
  /** Gives an open cell, or nothing to resign. */
  pick(turn: Turn): Promise<Cell | undefined>;
}

export function byStrategy(choose: Chooser): Aiming {
  return { isByHand: false, pick: async ({ target }) => choose(target, Math.random) };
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

  return { isByHand: true, pick };
}
