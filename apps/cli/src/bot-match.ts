import { setTimeout as sleep } from "node:timers/promises";
import {
  type Board,
  type Cell,
  checkTarget,
  type MatchView,
  messageOf,
  type Player,
  type Random,
  randomFleet,
  targetOf,
} from "@battleship/core";
import { lastValueFrom, mergeMap, tap } from "rxjs";
import { Refused } from "./exit.ts";
import { type Session, untilEnded } from "./sessions/session.ts";

/** A user's own strategy may take its time. */
export type Chooser = (board: Board, random: Random) => Cell | Promise<Cell>;

const LONG_WAIT_MS = 2000;

export interface Played {
  /** Missing if the server closed before the match began. */
  readonly view?: MatchView;
  readonly me?: Player | undefined;
  /** The last chat line, which is how a CSE 132 server explains an early end. */
  readonly lastWords?: string;
}

/** Plays one match to its end, and does not wait for the server to close. */
export async function playMatch(
  session: Session,
  choose: Chooser,
  random: Random,
  paceMs: number,
  onLongWait?: () => void,
): Promise<Played> {
  let played: Played = {};
  setTimeout(() => played.view ?? onLongWait?.(), LONG_WAIT_MS).unref();

  async function move(board: Board): Promise<void> {
    if (paceMs > 0) await sleep(paceMs);
    await session.fire(await chooseOpenCell(choose, board, random));
  }

  const news = session.play(randomFleet(session.rules, random)).pipe(
    tap((item) => {
      if (item.type === "event") played = { view: item.view, me: item.me, lastWords: item.view.chat.at(-1)?.text };
    }),
    mergeMap((item) =>
      item.type === "turn" && item.view.turn === item.me ? move(targetOf(item.view, item.me)).then(() => item) : [item],
    ),
    untilEnded,
  );
  try {
    await lastValueFrom(news, { defaultValue: undefined });
    return played;
  } finally {
    await session.close();
  }
}

async function chooseOpenCell(choose: Chooser, board: Board, random: Random): Promise<Cell> {
  let cell: Cell;
  try {
    cell = await choose(board, random);
  } catch (error) {
    const place = error instanceof Error ? error.stack?.match(/^\s+(at .*)/m)?.[1] : undefined;
    throw new Refused(`the strategy threw: ${messageOf(error)}${place ? `, ${place}` : ""}`);
  }
  const isCell = Number.isInteger(cell?.row) && Number.isInteger(cell?.col);
  const fault = isCell ? checkTarget(board, cell)?.message : "it must give { row, col }, two whole numbers";
  if (fault) throw new Refused(`the strategy chose ${JSON.stringify(cell)}: ${fault}`);
  return { row: cell.row, col: cell.col };
}
