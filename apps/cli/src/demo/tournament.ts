import { STRATEGIES, STRATEGY_NAMES } from "@battleship/bots";
import { getTournament, type TournamentState } from "@battleship/client";
import { seededRandom } from "@battleship/core";
import { openSession } from "@battleship/sessions";
import { orRefuse } from "../exit.ts";
import { playSeries } from "../series.ts";
import { playByStrategy } from "../strategy.ts";
import { type Stage, venueOver } from "./stage.ts";

/** Each strategy enters twice over each protocol, so the standings show both what skill does and what luck does. */
const ENTRANTS = STRATEGY_NAMES.flatMap((strategy) =>
  (["TCP", "HTTP"] as const).flatMap((protocol) =>
    ["A", "B"].map((copy) => ({ name: `${strategy} ${protocol} ${copy}`, strategy, protocol })),
  ),
);

/** A round robin of bots, each of which plays as `battleship bot --entry` does. */
export async function showTournament(stage: Stage): Promise<void> {
  const { gateway, url, screen, paceMs, seed, stopped } = stage;
  const { tournaments } = gateway.control.hub;
  const roster = ENTRANTS.map(({ name }) => ({ name }));
  const { id, entrants } = orRefuse(await tournaments.create({ name: "Demo tournament", games: 1, entrants: roster }));
  orRefuse(await tournaments.run(id, { type: "start" }));
  screen.heading(`Best in a browser: ${url.href}#/tournament/${id}`);

  async function showStandings(isWorthPrinting = false): Promise<void> {
    const state = await getTournament(url, id);
    screen.show(() => drawStandings(state), isWorthPrinting);
  }

  await showStandings();
  await Promise.all(
    ENTRANTS.map(({ strategy, protocol }, index) => {
      const random = seededRandom(seed + index);
      return playSeries({
        venue: { ...venueOver(protocol, stage), entry: entrants[index]?.code },
        games: Number.POSITIVE_INFINITY,
        stopped,
        tell() {},
        async play({ venue }) {
          const played = await playByStrategy(await openSession(venue), STRATEGIES[strategy], random, { paceMs });
          await showStandings();
          return played;
        },
      });
    }),
  );
  await showStandings(true);
}

function drawStandings({ standings, played, owed }: TournamentState): string[] {
  const rows = standings.map(
    ({ place, name, won, lost, rating }) =>
      `${`${place}`.padStart(2)}  ${name.padEnd(16)}${`${won}–${lost}`.padStart(5)}  ${rating}`,
  );
  return [...rows, "", `${played} of ${played + owed} matches played.`];
}
