// One whole tournament, with somebody reading its standings all the while.

import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { getTournament, type TournamentState } from "@battleship/client";
import { type Server, scratchFolder } from "../servers.ts";
import { playEntry } from "./entrants.ts";
import { GAMES, type Players, startEvent, startOn, urlOf } from "./event.ts";

export const ENTRANTS = 200;
export const MATCHES = (GAMES * ENTRANTS * (ENTRANTS - 1)) / 2;
const READ_PAUSE_MS = 250;

export interface EventSample {
  /** The gateway's CPU time for one match, in each tenth of the event. */
  readonly matchCpuMs: readonly number[];
  /** How long each read of the standings took. */
  readonly readMs: readonly number[];
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly loadAverage: number;
  readonly peakMib: number;
  readonly diskMib: number;
  readonly emptyStartMs: number;
  readonly restartMs: number;
  /** After the restart, this has to fold the whole tournament. */
  readonly firstReadMs: number;
}

interface Reading {
  readonly state: TournamentState;
  readonly ms: number;
}

async function read(server: Server, id: string): Promise<Reading> {
  const began = performance.now();
  const state = await getTournament(urlOf(server), id);
  return { state, ms: performance.now() - began };
}

export async function measureTournament(players: Players): Promise<EventSample> {
  const data = scratchFolder();
  const { server, id, codes } = await startEvent(ENTRANTS, players, data);
  const playing = codes.map((code) => playEntry(server.tcpPort, code, GAMES * (ENTRANTS - 1)));
  const [{ last, ...watched }, wins] = await Promise.all([watch(server, id), Promise.all(playing)]);
  checkStandings(last, wins);
  const sizes = { peakMib: server.peakMemoryBytes() / 2 ** 20, diskMib: server.diskBytes() / 2 ** 20 };
  await server.stop();

  const restarted = await startOn(data);
  const again = await read(restarted, id).finally(() => restarted.stop());
  if (JSON.stringify(again.state) !== JSON.stringify(last)) throw new Error("a restart changed the standings");
  return { ...watched, ...sizes, emptyStartMs: server.startMs, restartMs: restarted.startMs, firstReadMs: again.ms };
}

type Watched = Pick<EventSample, "matchCpuMs" | "readMs" | "seconds" | "cpuSeconds" | "loadAverage">;

async function watch(server: Server, id: string): Promise<Watched & { readonly last: TournamentState }> {
  const [began, cpuBefore] = [performance.now(), server.cpuSeconds()];
  const matchCpuMs: number[] = [];
  const readMs: number[] = [];
  let mark = { played: 0, cpu: cpuBefore };
  while (true) {
    const { state, ms } = await read(server, id);
    const now = { played: state.played, cpu: server.cpuSeconds() };
    readMs.push(ms);
    if (now.played >= ((matchCpuMs.length + 1) * MATCHES) / 10) {
      matchCpuMs.push(((now.cpu - mark.cpu) * 1000) / (now.played - mark.played));
      mark = now;
    }
    if (state.status === "finished") {
      const [seconds, cpuSeconds] = [(performance.now() - began) / 1000, now.cpu - cpuBefore];
      return { matchCpuMs, readMs, seconds, cpuSeconds, loadAverage: loadavg()[0] ?? Number.NaN, last: state };
    }
    await sleep(READ_PAUSE_MS);
  }
}

/** `wins` is what the load's own entrants have counted, by their number. */
function checkStandings({ played, standings }: TournamentState, wins: readonly number[]): void {
  if (played !== MATCHES) throw new Error(`${played} matches were played, not ${MATCHES}`);
  const wrong = standings.find(({ number, won, forfeited }) => forfeited > 0 || won !== (wins[number] ?? won));
  if (wrong) throw new Error(`this standing is wrong: ${JSON.stringify(wrong)}`);
}
