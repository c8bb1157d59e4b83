import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { allCells, CLASSIC } from "@battleship/core";
import { LOADS } from "./bystander/loads.ts";
import { measureBystander } from "./bystander/measure.ts";
import { CROWD_SIZE, gatewayCrowd, gatherCrowd, type OpenCrowd } from "./crowd.ts";
import { type Duel, freshRoom, keepPlaying, type OpenDuel, playScript, seatAll } from "./duels/duel.ts";
import { crossDuel, httpDuel, type Manner, statelessDuel } from "./duels/http.ts";
import { tcpDuel } from "./duels/tcp.ts";
import { Meter, type Sample, type Timing } from "./meter.ts";
import { timeCommand, timeLateSpectator, timePageLoad } from "./one-offs.ts";
import { type PeerName, peerClients } from "./peer-clients.ts";
import { makeScripts, type Script } from "./scripts.ts";
import { type Server, scratchFolder, startGateway, startPeer } from "./servers.ts";

type Entrant<Result = Sample> = (timing: Timing) => Promise<Result>;
type Start = () => Promise<Server>;

export interface Work<Result = Sample> {
  readonly title: string;
  readonly unit: string;
  /** The first is the one that the others are compared with. */
  readonly entrants: Readonly<Record<string, Entrant<Result>>>;
}

const AT_ONCE = 200;
const IDLE_MATCHES = 2000;
const CPU = "CPU µs";
const SCRIPTS = makeScripts(500);
const LARGEST = { rows: 100, cols: 100, ships: Array.from({ length: 127 }, (_, ship) => 10 - Math.floor(ship / 15)) };
const largeScripts = (): Script[] => makeScripts(1, LARGEST);

/** What the stateless peers answer. It is long, so that they reconnect far less often than the gateway's players. */
const STATELESS: Script = {
  fleets: [[], []],
  shots: Array.from({ length: 100 }, () => allCells(CLASSIC)).flatMap((cells) =>
    cells.map((cell) => ({ ...cell, result: cell.row === 0 ? "hit" : "miss" })),
  ),
};

const gateway: Start = () => startGateway();
const peer =
  (file: string): Start =>
  () =>
    startPeer(file);

function gatewayWithLargeRooms(): Promise<Server> {
  const path = join(scratchFolder(), "rooms.json");
  writeFileSync(
    path,
    JSON.stringify(Array.from({ length: AT_ONCE }, (_, lane) => ({ name: `large-${lane}`, ...LARGEST }))),
  );
  return startGateway(["--rooms", path]);
}

/** Each sample gets a fresh process. */
function on(start: Start, measure: (server: Server, timing: Timing) => Promise<Sample>): Entrant {
  return async (timing) => {
    const server = await start();
    return measure(server, timing).finally(() => server.stop());
  };
}

function shots(
  start: Start,
  duelOf: (server: Server) => OpenDuel,
  atOnce = AT_ONCE,
  scripts = () => SCRIPTS,
  roomOf?: (lane: number) => string,
): Entrant {
  return on(start, (server, timing) => {
    const meter = new Meter();
    return meter.sample(server, keepPlaying(duelOf(server), scripts(), atOnce, meter, roomOf), timing);
  });
}

/** Gives the latency until the shooter has its own result, which a busy gateway holds back for a moment. */
function shootersWait(atOnce: number): Entrant {
  return on(gateway, async (server, timing) => {
    const [meter, ownWaits] = [new Meter(), new Meter()];
    const load = keepPlaying(tcpDuel(server.tcpPort, ownWaits), SCRIPTS, atOnce, meter);
    const [sample] = await Promise.all([ownWaits.sample(server, load, timing), meter.sample(server, load, timing)]);
    return sample;
  });
}

/** One match each, all seated first. The window ends before the matches do. */
function throng(matches: number): Entrant {
  return on(gateway, async (server) => {
    const meter = new Meter();
    let seated = 0;
    const setOff = await seatAll(matches, (gate) =>
      playScript(overTcp(server), SCRIPTS[seated++ % SCRIPTS.length] ?? STATELESS, meter, freshRoom(), gate),
    );
    return meter.sample(server, setOff(), { warmUpSeconds: 4, seconds: 4 });
  });
}

function spectators(start: Start, crowdOf: (server: Server) => OpenCrowd): Entrant {
  return on(start, async (server, timing) => {
    const [meter, load] = [new Meter(), await gatherCrowd(crowdOf(server))];
    return meter.sample(server, load(meter), timing);
  });
}

/** The first matches also load code, so the heap is compared between two crowds of them. */
function idleHeap(start: Start, duelOf: (server: Server) => OpenDuel): Entrant {
  return on(start, async (server) => {
    const duels: Duel[] = [];
    async function heapWith(matches: number): Promise<number> {
      for (const { fleets } of Array.from({ length: matches - duels.length }, () => SCRIPTS.slice(0, 1)).flat()) {
        duels.push(await duelOf(server)({ room: freshRoom(), fleets }, () => {}));
      }
      return server.heapBytes();
    }
    const before = await heapWith(IDLE_MATCHES);
    const cost = ((await heapWith(2 * IDLE_MATCHES)) - before) / IDLE_MATCHES;
    for (const duel of duels) duel.close();
    return { cost };
  });
}

const overTcp = ({ tcpPort }: Server): OpenDuel => tcpDuel(tcpPort);
const overOwnClient =
  (name: PeerName) =>
  ({ httpPort }: Server): OpenDuel =>
  async (...rest) =>
    (await peerClients()).openDuel(name, httpPort, ...rest);
const peerCrowd = (name: PeerName, isBatched: boolean): Entrant =>
  spectators(
    peer(`${name}.mjs`),
    ({ httpPort }) =>
      async (onEvents) =>
        (await peerClients()).openCrowd(name, httpPort, CROWD_SIZE, isBatched, onEvents),
  );
const stateless = (file: string, manner: Manner): Entrant =>
  shots(
    peer(file),
    ({ httpPort }) => statelessDuel(httpPort, manner),
    AT_ONCE,
    () => [STATELESS],
  );

function overHttp(manner: Manner): Work["entrants"] {
  return {
    gateway: shots(gateway, ({ httpPort }) => httpDuel(httpPort, manner)),
    "usual Express": stateless("express.mjs", manner),
    Fastify: stateless("fastify.mjs", manner),
  };
}

export const WORKS: Readonly<Record<string, Work>> = {
  tcp: {
    title: "A TCP shot, in 200 whole matches at once, set-up included",
    unit: CPU,
    entrants: {
      gateway: shots(gateway, overTcp),
      Colyseus: shots(peer("colyseus.mjs"), overOwnClient("colyseus")),
      "Socket.IO": shots(peer("socket-io.mjs"), overOwnClient("socket-io")),
      "bare node:net": shots(peer("net.mjs"), overTcp),
    },
  },
  http: {
    title: "An HTTP shot in the query, on 200 kept connections",
    unit: CPU,
    entrants: {
      ...overHttp("query"),
      "Python http.server": stateless("http_server.py", "query"),
      "bare node:http, synced": stateless("durable-http.mjs", "query"),
    },
  },
  feed: {
    title: "An event delivered to one of 1,000 spectators, in bursts of 20",
    unit: CPU,
    entrants: {
      gateway: spectators(gateway, gatewayCrowd),
      Colyseus: peerCrowd("colyseus", false),
      "Socket.IO": peerCrowd("socket-io", false),
      "Colyseus, batched": peerCrowd("colyseus", true),
      "Socket.IO, batched": peerCrowd("socket-io", true),
    },
  },
  heap: {
    title: "Heap for an idle match, with its two connections",
    unit: "bytes",
    entrants: {
      gateway: idleHeap(gateway, overTcp),
      Colyseus: idleHeap(peer("colyseus.mjs"), overOwnClient("colyseus")),
    },
  },
  body: { title: "An HTTP shot in a form body, on 200 kept connections", unit: CPU, entrants: overHttp("body") },
  connect: { title: "An HTTP shot on a new connection", unit: CPU, entrants: overHttp("new connection") },
  doors: {
    title: "A shot by the gateway's other ways",
    unit: CPU,
    entrants: {
      "TCP, 200 matches": shots(gateway, overTcp),
      "TCP, 200 matches, until the shooter's own result": shootersWait(AT_ONCE),
      "TCP, one match alone": shots(gateway, overTcp, 1),
      "TCP, 5,000 matches": throng(5000),
      "TCP, 100×100 with 127 ships": shots(
        gatewayWithLargeRooms,
        overTcp,
        AT_ONCE,
        largeScripts,
        (lane) => `large-${lane}`,
      ),
      "TCP against HTTP": shots(gateway, ({ tcpPort, httpPort }) => crossDuel(tcpPort, httpPort)),
      "seat ports": shots(gateway, ({ httpPort }) => httpDuel(httpPort, "new connection", "seat port")),
      "remote boards": shots(gateway, ({ httpPort }) => httpDuel(httpPort, "query", "remote board")),
    },
  },
  waits: {
    title: "Waits",
    unit: "ms",
    entrants: {
      "a late spectator of a classic match": on(gateway, (server) =>
        timeLateSpectator(server, makeScripts(1)[0] ?? STATELESS, "late"),
      ),
      "the same of 20,000 shots": on(gatewayWithLargeRooms, (server) =>
        timeLateSpectator(server, largeScripts()[0] ?? STATELESS, "large-0"),
      ),
      "the page's first seven requests": on(gateway, timePageLoad),
    },
  },
  bystander: {
    title: "A bystander's longest wait, while one client does its worst",
    unit: "ms",
    entrants: Object.fromEntries(
      Object.entries(LOADS).map(([name, load]) => [
        name,
        on(gateway, (server, timing) => measureBystander(server, load, timing)),
      ]),
    ),
  },
  client: {
    title: "One shot from the command line",
    unit: "ms",
    entrants: { "node -e 0": () => timeCommand(false), "battleship client": () => timeCommand(true) },
  },
};
