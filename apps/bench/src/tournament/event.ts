import { openAdmin } from "@battleship/client";
import { type Server, scratchFolder, startGateway } from "../servers.ts";

export const GAMES = 2;
export const ADMIN_TOKEN = "the-benchmark's-own";

export type Players = "house bots" | "tcp";

export interface StartedEvent {
  readonly server: Server;
  readonly id: string;
  /** The entry codes, in the order of the entrants' numbers. House bots have none. */
  readonly codes: readonly string[];
}

export const urlOf = ({ httpPort }: Server): string => `http://127.0.0.1:${httpPort}`;

export function startOn(data: string): Promise<Server> {
  return startGateway(["--admin-token", ADMIN_TOKEN], data);
}

/** Starts a gateway, and on it a tournament of `count` entrants. */
export async function startEvent(count: number, players: Players, data = scratchFolder()): Promise<StartedEvent> {
  const server = await startOn(data);
  const admin = openAdmin(urlOf(server), ADMIN_TOKEN);
  const names = Array.from({ length: count }, (_, number) => ({ name: `entrant ${number}` }));
  const field = players === "tcp" ? { entrants: names } : { entrants: [], bots: names.map(() => "hunt") };
  const { id, entrants } = await admin.createTournament({ name: "bench", games: GAMES, ...field });
  await admin.tournament(id).start();
  return { server, id, codes: entrants.map(({ code }) => code) };
}
