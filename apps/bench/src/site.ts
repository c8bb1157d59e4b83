// What a shot costs where gateways share PostgreSQL: on its owner, on a gateway that only passes it on, and in the database.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { SHARDS, shardOf } from "@battleship/hub";
import { freshRoom, keepPlaying, type OpenDuel } from "./duels/duel.ts";
import { httpDuel } from "./duels/http.ts";
import { tcpDuel } from "./duels/tcp.ts";
import { Meter } from "./meter.ts";
import { startPostgres } from "./postgres.ts";
import { figure, median } from "./report.ts";
import { makeScripts } from "./scripts.ts";
import { pinLoad, type Server, startGateway } from "./servers.ts";

const AT_ONCE = 200;
const SCRIPTS = makeScripts(500);
const { values } = parseArgs({
  options: { runs: { type: "string", default: "3" }, only: { type: "string", default: "" } },
});

const DUELS: Record<string, (server: Server) => OpenDuel> = {
  TCP: ({ tcpPort }) => tcpDuel(tcpPort),
  HTTP: ({ httpPort }) => httpDuel(httpPort, "query"),
};

/** CPU microseconds a shot for the owner, the database and the gateway in between. */
type Costs = number[];

process.setMaxListeners(0).once("SIGINT", () => process.exit(130));
pinLoad();
const postgres = await startPostgres(["taskset", "--cpu-list", "0"]);

/** The server and all its processes, those that have ended too. */
function databaseSeconds(): number {
  const pid = postgres.pid();
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
  const ticksOf = (id: unknown): string[] =>
    readFileSync(`/proc/${id}/stat`, "utf8").replace(/.*\) /, "").split(" ").slice(11, 15);
  return [pid, ...children].flatMap(ticksOf).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

async function measure(open: OpenDuel, roomOf: () => string, clocks: readonly (() => number)[]): Promise<Costs> {
  const meter = new Meter();
  const load = keepPlaying(open, SCRIPTS, AT_ONCE, meter, roomOf);
  const read = async (seconds: number): Promise<{ shots: number; used: number[] }> => {
    await Promise.race([sleep(seconds * 1000), load]);
    return { shots: meter.operations, used: clocks.map((clock) => clock()) };
  };
  const [before, after] = [await read(8), await read(6)];
  meter.isRunning = false;
  await load;
  return after.used.map((used, index) => ((used - (before.used[index] ?? 0)) * 1e6) / (after.shots - before.shots));
}

async function onSqlite(duelOf: (server: Server) => OpenDuel): Promise<Costs> {
  const gateway = await startGateway();
  return measure(duelOf(gateway), freshRoom, [gateway.cpuSeconds]).finally(gateway.stop);
}

async function onPostgres(duelOf: (server: Server) => OpenDuel, isPassed: boolean): Promise<Costs> {
  const { url, sql } = await postgres.newDatabase();
  const owner = await startGateway(["--database", url]);
  const passer = isPassed ? await startGateway(["--database", url]) : undefined;
  let owned = new Set<number>();
  while (owned.size !== (passer ? SHARDS / 2 : SHARDS)) {
    await sleep(100);
    owned = new Set((await sql("SELECT shard FROM battleship.shards WHERE owner = 1")).map(({ shard }) => shard));
  }
  function ownersRoom(): string {
    const room = freshRoom();
    return owned.has(shardOf(room)) ? room : ownersRoom();
  }
  const clocks = [owner.cpuSeconds, databaseSeconds, ...(passer ? [passer.cpuSeconds] : [])];
  return measure(duelOf(passer ?? owner), ownersRoom, clocks).finally(() =>
    Promise.all([owner.stop(), passer?.stop()]),
  );
}

const sum = (costs: Costs): number => costs.reduce((total, cost) => total + cost, 0);

console.log(
  "| CPU µs a shot | owner | PostgreSQL | in between | together | ratio |\n| --- | --: | --: | --: | --: | --: |",
);
for (const [protocol, duelOf] of Object.entries(DUELS)) {
  const ways = Object.entries({
    [`${protocol}, SQLite`]: () => onSqlite(duelOf),
    [`${protocol}, at its owner`]: () => onPostgres(duelOf, false),
    [`${protocol}, passed on`]: () => onPostgres(duelOf, true),
  }).filter(([name]) => new RegExp(values.only).test(name));
  const samples = ways.map((): Costs[] => []);
  for (let run = 0; run < Number(values.runs); run++) {
    for (const [index, [, take]] of ways.entries()) samples[index]?.push(await take());
  }
  for (const [index, runs] of samples.entries()) {
    const parts = [0, 1, 2].map((part) => figure(median(runs.map((costs) => costs[part] ?? Number.NaN))));
    const ratio = median(runs.map((costs, run) => sum(costs) / sum(samples[0]?.[run] ?? [])));
    console.log(
      `| ${ways[index]?.[0]} | ${parts.join(" | ")} | ${figure(median(runs.map(sum)))} | ${figure(ratio)}× |`,
    );
  }
}
await postgres.remove();
process.exit();
