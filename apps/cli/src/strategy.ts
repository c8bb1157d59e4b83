import { statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isStrategyName, STRATEGIES, STRATEGY_NAMES } from "@battleship/bots";
import { type Board, type Fleet, type Random, randomBelow, randomFleet } from "@battleship/core";
import { type Played, type Playing, playMatch, type Session } from "@battleship/sessions";
import { Refused } from "./exit.ts";
import { moduleStrategist } from "./strategies/module-strategist.ts";
import { ProgramStrategist } from "./strategies/program-strategist.ts";
import { type Chooser, type Strategist, StrategyFault } from "./strategies/strategist.ts";

const EXEC = "exec:";
/** The extra time that a strategy's process gets for starting. It is enough for a JVM or `go run` on a busy machine. */
const START_MS = 10_000;
const OTHER_LANGUAGE = /\.(py|java|jar|class|c|cc|cpp|cs|go|rs|rb|pl|php|lua|sh|exe)$/i;

export interface StrategyOptions {
  /** In seconds. */
  readonly moveTimeout: number;
}

/** `name` is a built-in strategy, a module's path or `exec:COMMAND`. No process is started before the first game. */
export function openStrategy(
  name: string,
  { moveTimeout }: StrategyOptions,
  output: NodeJS.WritableStream = process.stdout,
): Strategist {
  if (isStrategyName(name)) return { longestMs: 0, newGame: async () => STRATEGIES[name], stop() {} };
  const hosting = { moveMs: Math.ceil(moveTimeout * 1000), startMs: START_MS, output };
  if (name.trim() === EXEC) throw new Refused(`a command must follow ${EXEC}, in quotes, as in "exec:python3 bot.py"`);
  if (name.startsWith(EXEC)) return new ProgramStrategist(name.slice(EXEC.length), hosting);
  const kinds = `a strategy is ${STRATEGY_NAMES.join(", ")}, a JavaScript file, or a command such as "exec:python3 bot.py"`;
  if (!statSync(name, { throwIfNoEntry: false })?.isFile()) throw new Refused(`there is no file ${name}; ${kinds}`);
  if (OTHER_LANGUAGE.test(name)) throw new Refused(`${name} is not JavaScript; ${kinds}`);
  return moduleStrategist(name, hosting);
}

/** The name that other players see. A command's arguments may be private, so only the name of its script is used. */
export function publicNameOf(name: string): string {
  if (!name.startsWith(EXEC)) return basename(name);
  const words = name.slice(EXEC.length).match(/[^\s"']+/g) ?? [];
  return basename(words.find((word) => OTHER_LANGUAGE.test(word) || /\.[cm]?[jt]s$/.test(word)) ?? "program");
}

export function drawSeed(random: Random = Math.random): number {
  return randomBelow(random, 2 ** 31);
}

/** `fault` says what the strategy did wrong, if that is why its player resigned. */
export interface Attempt extends Played {
  readonly fault?: string | undefined;
}

/** Like `playMatch`, but if the strategy fails, the player resigns this match and the command can go on to the next. */
export async function playOrResign(session: Session, playing: Playing): Promise<Attempt> {
  let fault: string | undefined;
  const takeTurn = (target: Board): Promise<unknown> =>
    Promise.resolve(playing.takeTurn?.(target)).catch((error) => {
      if (!(error instanceof StrategyFault)) throw error;
      fault = error.message;
      return session.close();
    });
  const played = await playMatch(session, { ...playing, takeTurn });
  return { ...played, fault };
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
): Promise<Attempt> {
  let isOver = false;
  async function takeTurn(target: Board): Promise<void> {
    if (paceMs > 0) await sleep(paceMs);
    // If the match ended during the pause, the strategy may already be playing its next game.
    if (isOver) return;
    const cell = await choose(target, random);
    if (!isOver) await session.fire(cell);
  }
  return playOrResign(session, { fleet: fleet ?? randomFleet(session.rules, random), takeTurn, onNews }).finally(() => {
    isOver = true;
  });
}
