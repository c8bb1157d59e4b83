import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { isStrategyName, STRATEGIES, STRATEGY_NAMES } from "@battleship/bots";
import { describeEnding, messageOf, seededRandom, targetOf } from "@battleship/core";
import { type Chooser, type Played, playMatch } from "../bot-match.ts";
import { EXIT, interrupted, Refused } from "../exit.ts";
import { openSession } from "../sessions/open.ts";
import type { Session, Venue } from "../sessions/session.ts";
import { say, warn } from "../terminal/text.ts";

interface BotOptions extends Venue {
  readonly strategy: string;
  readonly games: number;
  readonly parallel: number;
  readonly seed?: number;
  readonly pace: number;
}

export async function runBot(options: BotOptions): Promise<void> {
  const { games, parallel, pace, seed = Math.floor(Math.random() * 2 ** 31) } = options;
  const choose = await loadStrategy(options.strategy);
  const venue = { ...options, name: options.name ?? `${basename(options.strategy)} bot` };
  const score = { won: 0, lost: 0, undecided: 0, sinkings: 0, shots: 0 };
  const open = new Set<Session>();
  const seeds = seededRandom(seed);
  let begun = 0;
  let isStopped = false;
  let hasHinted = false;

  function count({ view, me, lastWords }: Played): string {
    // A match that ends early is a result. A server that closes before any match is a failure.
    if (!view) process.exitCode = EXIT.failed;
    if (!view?.ended?.winner || !me) {
      score.undecided++;
      return view?.ended
        ? describeEnding(view.players, view.ended)
        : `the server closed before a win. ${lastWords ?? ""}`;
    }
    const { winner, reason } = view.ended;
    const { length } = targetOf(view, me).shots;
    const result = winner === me ? "won" : "lost";
    score[result]++;
    if (reason !== "sunk") return `${result}. ${describeEnding(view.players, view.ended)}`;
    if (winner === me) [score.sinkings, score.shots] = [score.sinkings + 1, score.shots + length];
    return `${result} after ${length} shots`;
  }

  function hintOnce(): void {
    if (!hasHinted) warn("waiting for an opponent; on a gateway, --vs density brings one at once");
    hasHinted = true;
  }

  async function playOn(): Promise<void> {
    while (begun < games && !isStopped) {
      const game = ++begun;
      const random = seededRandom(seeds() * 2 ** 32);
      const session = await openSession(venue);
      open.add(session);
      const played = await playMatch(session, choose, random, pace, hintOnce);
      open.delete(session);
      if (!isStopped) say(`Game ${game} of ${games}: ${count(played)}`.trimEnd());
    }
  }

  try {
    await Promise.race([Promise.all(Array.from({ length: Math.min(parallel, games) }, playOn)), interrupted()]);
  } finally {
    isStopped = true;
    await Promise.all([...open].map((session) => session.close()));
    const { won, lost, undecided, sinkings, shots } = score;
    const mean = sinkings > 0 ? `; ${(shots / sinkings).toFixed(1)} shots a win` : "";
    if (won + lost + undecided > 0) say(`${won} won, ${lost} lost, ${undecided} undecided${mean}; seed ${seed}.`);
  }
}

async function loadStrategy(name: string): Promise<Chooser> {
  if (isStrategyName(name)) return STRATEGIES[name];
  if (!existsSync(name))
    throw new Refused(`--strategy must be ${STRATEGY_NAMES.join(", ")} or a file; there is no ${name}`);
  const { default: choose } = await import(pathToFileURL(name).href).catch((error) => {
    throw new Refused(`${name} cannot be loaded: ${messageOf(error)}`);
  });
  if (typeof choose === "function") return choose;
  throw new Refused(`${name} must have a default export: a function (board, random) that gives { row, col }`);
}
