import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { seededRandom } from "@battleship/core";
import type { Venue } from "@battleship/sessions";
import { Score } from "../score.ts";
import { loadStrategy, playByStrategy } from "../strategy.ts";
import { say, warn } from "../terminal/text.ts";
import { type OpenSession, withSessions } from "../with-sessions.ts";

interface BotOptions extends Venue {
  readonly strategy: string;
  readonly games: number;
  readonly parallel: number;
  readonly seed?: number;
  readonly pace: number;
}

export async function runBot(options: BotOptions): Promise<void> {
  const { games, pace, seed = Math.floor(Math.random() * 2 ** 31) } = options;
  const parallel = Math.min(options.parallel, games);
  const choose = await loadStrategy(options.strategy);
  const venue: Venue = {
    ...options,
    name: options.name ?? `${basename(options.strategy)} bot`,
    // Without a group, the seats of one run would meet each other.
    group: parallel > 1 && !options.vs ? randomUUID() : undefined,
    onNotice: warn,
  };
  const score = new Score();
  const seeds = seededRandom(seed);
  let begun = 0;

  async function playOn(open: OpenSession, stopped: AbortSignal): Promise<void> {
    while (begun < games && !stopped.aborted) {
      const game = ++begun;
      const random = seededRandom(seeds() * 2 ** 32);
      const session = await open(venue);
      const played = await score.awaitMatch((onNews) =>
        playByStrategy(session, choose, random, { paceMs: pace, onNews }),
      );
      if (!stopped.aborted) say(`Game ${game} of ${games}: ${score.add(played)}`);
    }
  }

  try {
    await withSessions(async (open, stopped) => {
      await Promise.all(Array.from({ length: parallel }, () => playOn(open, stopped)));
    });
  } finally {
    if (score.summary) say(`${score.summary}; seed ${seed}.`);
  }
}
