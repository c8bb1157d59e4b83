import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isStrategyName, STRATEGIES, STRATEGY_NAMES } from "@battleship/bots";
import { type Board, type Cell, checkTarget, type Fleet, messageOf, type Random, randomFleet } from "@battleship/core";
import { type Played, type Playing, playMatch, type Session } from "@battleship/sessions";
import { Refused } from "./exit.ts";

/** Gives an open cell. A user's own strategy may take its time. */
export type Chooser = (board: Board, random: Random) => Cell | Promise<Cell>;

export async function loadStrategy(name: string): Promise<Chooser> {
  if (isStrategyName(name)) return STRATEGIES[name];
  if (!existsSync(name))
    throw new Refused(`--strategy must be ${STRATEGY_NAMES.join(", ")} or a file; there is no ${name}`);
  const { default: choose } = await import(pathToFileURL(name).href).catch((error) => {
    throw new Refused(`${name} cannot be loaded: ${messageOf(error)}`);
  });
  if (typeof choose === "function") return (board, random) => chooseOpenCell(choose, board, random);
  throw new Refused(`${name} must have a default export: a function (board, random) that gives { row, col }`);
}

interface BotPlaying extends Pick<Playing, "onNews"> {
  readonly paceMs?: number;
  readonly fleet?: Fleet;
}

export function playByStrategy(
  session: Session,
  choose: Chooser,
  random: Random,
  { paceMs = 0, fleet, onNews }: BotPlaying,
): Promise<Played> {
  async function takeTurn(target: Board): Promise<void> {
    if (paceMs > 0) await sleep(paceMs);
    await session.fire(await choose(target, random));
  }
  return playMatch(session, { fleet: fleet ?? randomFleet(session.rules, random), takeTurn, onNews });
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
