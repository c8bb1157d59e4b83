import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { CLASSIC } from "@battleship/core";
import { playScript, seatAll } from "./duels/duel.ts";
import { crossDuel, httpDuel } from "./duels/http.ts";
import { tcpDuel } from "./duels/tcp.ts";
import { Meter } from "./meter.ts";
import { get, timeEach } from "./one-offs.ts";
import { figure, median } from "./report.ts";
import { makeScripts } from "./scripts.ts";
import { pinLoad, type Server, scratchFolder, startGateway } from "./servers.ts";

const { values } = parseArgs({
  options: { "at-once": { type: "string", default: "5000" }, total: { type: "string", default: "100000" } },
});
const [atOnce, total] = [Number(values["at-once"]), Number(values.total)];
const LANES = 200;
const WARM_UP_MATCHES = 1000;
const SCRIPTS = makeScripts(500, CLASSIC, 1);
const meter = new Meter();
let begun = 0;

/** Half are TCP against TCP, a quarter TCP against HTTP, and a quarter HTTP against HTTP. */
async function playOne({ tcpPort, httpPort }: Server, room: string, gate?: () => Promise<void>): Promise<void> {
  const number = begun++;
  const open =
    number % 2
      ? tcpDuel(tcpPort)
      : number % 4
        ? crossDuel(tcpPort, httpPort)
        : httpDuel(httpPort, gate ? "new connection" : "query");
  const script = SCRIPTS[number % SCRIPTS.length];
  if (script) await playScript(open, script, meter, room, gate);
}

async function playUpTo(server: Server, count: number): Promise<void> {
  const lanes = Array.from({ length: LANES }, async (_, lane) => {
    while (begun < count) await playOne(server, `lane-${lane}`);
  });
  await Promise.all(lanes);
}

async function metric(server: Server, name: string): Promise<number> {
  const lines = (await get(server, "/metrics")).split("\n").filter((line) => line.startsWith(name));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

/** The heap once the last chat has closed and the last seat has gone. */
async function heapAtRest(server: Server): Promise<string> {
  for (let waited = 0; (await metric(server, "battleship_seats")) > 0; waited++) {
    if (waited > 60) throw new Error("seats are still in memory a minute after the last match");
    await sleep(1000);
  }
  await sleep(6000);
  return megabytes(await server.heapBytes());
}

const megabytes = (bytes: number): string => `${figure(bytes / 1e6)} MB`;
const row = (what: string, value: string): void => console.log(`| ${what} | ${value} |`);

async function playAllAtOnce(server: Server): Promise<void> {
  const setOff = await seatAll(atOnce, (gate) => playOne(server, `crowd-${begun}`, gate));
  row(
    `heap with ${figure(await metric(server, "battleship_matches_live"))} matches live`,
    megabytes(await server.heapBytes()),
  );
  await setOff();
}

async function startMs(data: () => string): Promise<number> {
  const times: number[] = [];
  while (times.length < 5) {
    const server = await startGateway([], data());
    times.push(server.startMs);
    await server.stop();
  }
  return median(times);
}

process.setMaxListeners(0).once("SIGINT", () => process.exit(130));
pinLoad();
const data = scratchFolder();
const server = await startGateway([], data);
console.log("| soak | |\n| --- | --: |");
row("heap at the start", megabytes(await server.heapBytes()));
await playUpTo(server, Math.min(total, WARM_UP_MATCHES));
row(`heap at rest after ${figure(begun)} matches`, await heapAtRest(server));
await playAllAtOnce(server);
await playUpTo(server, total);
row(`heap at rest after ${figure(begun)} matches`, await heapAtRest(server));

const finished = await metric(server, 'battleship_matches_ended_total{reason="sunk"}');
if (finished !== begun) throw new Error(`${begun} matches began and ${finished} ended in a win`);
row("shots, every answer checked", figure(meter.operations));
for (const query of ["room=lane-1", "room=lane-1&status=live", "room=absent"]) {
  const { cost } = await timeEach(Array.from({ length: 51 }), () => get(server, `/api/matches?${query}`));
  row(`\`/api/matches?${query}\``, `${figure(cost)} ms`);
}
await server.stop();
row("journal", megabytes(statSync(join(data, "journal.sqlite")).size));
row("start on an empty folder", `${figure(await startMs(scratchFolder))} ms`);
row("start on that history", `${figure(await startMs(() => data))} ms`);
process.exit();
