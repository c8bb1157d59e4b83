// Start-up and the first reads of a gateway that has run many tournaments, whose replays `--retain` has deleted.
import { getTournament, openAdmin } from "@battleship/client";
import { makeSecret } from "@battleship/hub";
import { openStore } from "@battleship/store";
import { allPairs, type TournamentEvent } from "@battleship/tournament";
import { scratchFolder } from "../servers.ts";
import type { Work } from "../works.ts";
import { ADMIN_TOKEN, GAMES, startOn, urlOf } from "./event.ts";
import type { Figures } from "./figures.ts";

export const TOURNAMENT_HISTORY: Omit<Work<Figures>, "unit"> = {
  title: "A gateway with a history of finished tournaments",
  entrants: {
    "1 of 24": () => measureHistory(1, 24),
    "100 of 24": () => measureHistory(100, 24),
    "1,000 of 24": () => measureHistory(1000, 24),
    "10 of 200": () => measureHistory(10, 200),
  },
};

async function measureHistory(tournaments: number, entrants: number): Promise<Figures> {
  const data = scratchFolder();
  const ids = Array.from({ length: tournaments }, makeSecret);
  await writeHistory(data, ids, entrants);
  const server = await startOn(data);
  const admin = openAdmin(urlOf(server), ADMIN_TOKEN);
  // The first request of a process loads its HTTP client, which is not the gateway's time.
  await fetch(`${urlOf(server)}/healthz`);
  const figures = {
    "disk, MiB": server.diskBytes() / 2 ** 20,
    "start, ms": server.startMs,
    "the list of tournaments, ms": await time(() => admin.listTournaments()),
    "the oldest one's standings, ms": await time(() => getTournament(urlOf(server), ids[0] ?? "")),
    "the same again, ms": await time(() => getTournament(urlOf(server), ids[0] ?? "")),
    "creating another, ms": await time(() => admin.createTournament({ name: "next", entrants: [{ name: "ada" }] })),
  };
  await server.stop();
  return figures;
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Writes the journal directly, since playing all of those matches would take half an hour. */
async function writeHistory(data: string, ids: readonly string[], count: number): Promise<void> {
  const { journal, close } = openStore(data);
  const numbers = Array.from({ length: count }, (_, number) => number);
  const pairs = Array.from({ length: GAMES }, () => [...allPairs(numbers)]).flat();
  for (const id of ids) {
    const opening: TournamentEvent[] = [
      { type: "created", id, name: id, games: GAMES },
      ...numbers.map((number) => ({ type: "enrolled", name: `entrant ${number}` }) as const),
      ...numbers.map((entrant) => ({ type: "coded", entrant, codeHash: makeSecret() }) as const),
      { type: "started" },
    ];
    const results = pairs.map((entrants): TournamentEvent[] => [
      { type: "played", match: makeSecret(), entrants, winner: Math.random() < 0.5 ? 1 : 2, reason: "sunk" },
    ]);
    const summary = { id, name: id, status: "finished", entrants: count, played: pairs.length, owed: 0 } as const;
    const edits = [opening, ...results].map((events) => ({ type: "tournament", summary, events }) as const);
    await journal.commit({ matches: [], batches: [], seats: [], edits });
  }
  close();
}
