import { STRATEGIES, STRATEGY_NAMES } from "@battleship/bots";
import { getEntry, getTournament, hasMoreToPlay, type TournamentState } from "@battleship/client";
import { seededRandom } from "@battleship/core";
import { orRefuse } from "../exit.ts";
import { playByStrategy } from "../strategy.ts";
import { enterOver, type Stage } from "./stage.ts";

/** Each strategy enters twice over each protocol, so the standings show both what skill does and what luck does. */
const ENTRANTS = STRATEGY_NAMES.flatMap((strategy) =>
  (["TCP", "HTTP"] as const).flatMap((protocol) =>
    ["A", "B"].map((copy) => ({ name: `${strategy} ${protocol} ${copy}`, strategy, protocol })),
  ),
);

/** A round robin of bots, each of which gives its entry code as its name. */
export async function showTournament(stage: Stage): Promise<void> {
  const { gateway, url, screen, paceMs, seed } = stage;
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
    ENTRANTS.map(async ({ strategy, protocol }, index) => {
      const code = entrants[index]?.code ?? "";
      const random = seededRandom(seed + index);
      while (hasMoreToPlay(await getEntry(url, code))) {
        await playByStrategy(await enterOver(protocol, code, stage), STRATEGIES[strategy], random, { paceMs });
        await showStandings();
      }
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
