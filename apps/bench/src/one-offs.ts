// What a person waits for once, timed on the wall clock in milliseconds.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { allCells, CLASSIC, type MatchSummary, randomFleet } from "@battleship/core";
import { WebSocket } from "ws";
import { playScript } from "./duels/duel.ts";
import { serveFleet } from "./duels/http.ts";
import { tcpDuel } from "./duels/tcp.ts";
import { Meter, type Sample } from "./meter.ts";
import { median } from "./report.ts";
import type { Script } from "./scripts.ts";
import { BATTLESHIP, type Server, scratchFolder } from "./servers.ts";

export async function timeEach<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<Sample> {
  const times: number[] = [];
  for (const item of items) {
    const began = performance.now();
    await work(item);
    times.push(performance.now() - began);
  }
  return { cost: median(times) };
}

export async function get(server: Server, path: string): Promise<string> {
  const response = await fetch(`http://127.0.0.1:${server.httpPort}${path}`);
  if (!response.ok) throw new Error(`${path} was answered ${response.status}`);
  return response.text();
}

const REPEATS = Array.from({ length: 21 });

/** The environment is empty, since some variables add the same long delay to both and would flatter the ratio. */
export async function timeCommand(isClient: boolean): Promise<Sample> {
  const [cwd, server] = [scratchFolder(), await serveFleet(randomFleet(CLASSIC, Math.random))];
  const sample = await timeEach(allCells(CLASSIC).slice(0, REPEATS.length), ({ row, col }) => {
    const args = isClient ? [BATTLESHIP, "client", "127.0.0.1", `${server.port}`, `${col}`, `${row}`] : ["-e", "0"];
    return promisify(execFile)(process.execPath, args, { cwd, env: {} });
  });
  server.close();
  return sample;
}

export async function timeLateSpectator(server: Server, script: Script, room: string): Promise<Sample> {
  await playScript(tcpDuel(server.tcpPort), script, new Meter(), room);
  const { matches }: { matches: MatchSummary[] } = JSON.parse(await get(server, `/api/matches?room=${room}`));
  return timeEach(REPEATS, async () => {
    const socket = new WebSocket(`ws://127.0.0.1:${server.httpPort}/feed?match=${matches[0]?.id}`);
    let events = 0;
    socket.on("message", (frame) => {
      events += JSON.parse(String(frame)).length;
      if (events === script.shots.length + 2) socket.emit("caught up");
    });
    await once(socket, "caught up");
    socket.terminate();
  });
}

/** The requests of a first visit, in the three rounds in which a browser makes them. */
export function timePageLoad(server: Server): Promise<Sample> {
  const rounds = [
    ["/"],
    ["/page.js", "/page.css", "/icon.svg"],
    ["/api/matches?status=live", "/api/matches?status=ended", "/api/room"],
  ];
  return timeEach(REPEATS, async () => {
    for (const paths of rounds) await Promise.all(paths.map((path) => get(server, path)));
  });
}
