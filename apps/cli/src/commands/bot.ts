import { randomUUID } from "node:crypto";
import { randomFleet, seededRandom } from "@battleship/core";
import type { Venue } from "@battleship/sessions";
import { Score } from "../score.ts";
import { type Game, playSeries } from "../series.ts";
import {
  type Attempt,
  drawSeed,
  openStrategy,
  playByStrategy,
  publicNameOf,
  type StrategyOptions,
} from "../strategy.ts";
import { say, warn } from "../terminal/text.ts";
import { WaitingHint } from "../waiting-hint.ts";
import { type OpenSession, withSessions } from "../with-sessions.ts";

interface BotOptions extends Venue, StrategyOptions {
  readonly strategy: string;
  readonly games: number;
  readonly parallel: number;
  readonly seed?: number;
  readonly pace: number;
}

export async function runBot(options: BotOptions): Promise<void> {
  const { games, pace, seed = drawSeed() } = options;
  const parallel = Math.min(options.parallel, games);
  const venue: Venue = {
    ...options,
    name: options.name ?? `${publicNameOf(options.strategy)} bot`,
    // Without a group, the seats of one run would meet each other.
    group: parallel > 1 && !options.vs ? randomUUID() : undefined,
    onNotice: warn,
  };
  const score = new Score(options);
  const hint = new WaitingHint(options);
  const seeds = seededRandom(seed);
  // In a tournament the fleets do not come from the seed unless the user gives one. A seed is so short that a rival
  // could work it out from one published fleet, and would then know all the later ones.
  const isSeeded = options.entry === undefined || options.seed !== undefined;
  let begun = 0;
  if (options.seed !== undefined && options.vs)
    warn("--seed repeats your fleets and choices, but not the gateway's bot. battleship arena repeats whole games.");
  if (options.seed !== undefined && options.entry !== undefined)
    warn("both fleets are published when a match ends, so with --seed a rival can work out your next ones");

  async function playOn(open: OpenSession, stopped: AbortSignal): Promise<void> {
    // Each seat has a strategy of its own, so that what one remembers between shots is about one game.
    const strategy = openStrategy(options.strategy, options);
    async function play(game: Game): Promise<Attempt | undefined> {
      // Parallel seats share the games out between them.
      if (parallel > 1 && ++begun > games) return undefined;
      const label = parallel > 1 ? `Game ${begun} of ${games}` : game.label;
      const [fleetSeed, shotSeed] = [drawSeed(seeds), drawSeed(seeds)];
      const choose = await strategy.newGame(shotSeed);
      const session = await open(game.venue);
      const fleet = session.heldFleet ?? randomFleet(session.rules, isSeeded ? seededRandom(fleetSeed) : Math.random);
      const played = await hint.during((onNews) =>
        playByStrategy(session, choose, seededRandom(shotSeed), { paceMs: pace, fleet, onNews }),
      );
      if (!stopped.aborted) say(`${label}: ${score.add(played)}`);
      return played;
    }
    await playSeries({ venue, games, stopped, tell: say, play }).finally(() => strategy.stop());
  }

  try {
    await withSessions(async (open, stopped) => {
      await Promise.all(Array.from({ length: parallel }, () => playOn(open, stopped)));
    });
  } finally {
    // An entrant has been told its place instead.
    if (score.summary && options.entry === undefined) say(`${score.summary}; seed ${seed}.`);
  }
}
