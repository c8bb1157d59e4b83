import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { STRATEGY_NAMES } from "@battleship/bots";
import { messageOf } from "@battleship/core";
import { type HttpContext, SeatDesk } from "@battleship/http";
import { DEFAULT_LIMITS, Hub, PUBLIC_ROOM, recover } from "@battleship/hub";
import { ConnectionRegistry, causeOf, isLoopback, listen, Site } from "@battleship/sockets";
import { openStore } from "@battleship/store";
import { awaitReturningPlayers, makeTcpServer } from "@battleship/tcp";
import type { Logger } from "pino";
import { config as rxjs } from "rxjs";
import { carriesToken, keptAdminToken } from "./admin.ts";
import { playHouseBots } from "./house-bots.ts";
import { logMatches } from "./match-log.ts";
import { collectMetrics } from "./metrics.ts";
import { retain } from "./retention.ts";
import type { Settings } from "./settings.ts";
import { makeWeb } from "./web.ts";

/** Time for the last words of a clean stop to leave. */
const FAREWELL_MS = 30;

export interface Gateway {
  readonly tcpPort: number;
  readonly httpPort: number;
  /** The rooms that have a TCP port of their own. */
  readonly roomPorts: ReadonlyMap<string, number>;
  readonly hasWalkUp: boolean;
  readonly hub: Hub;
  /** Gives the cause if a commit fails. By then every connection is closed, unanswered. */
  readonly failure: Promise<Error>;
  stop(): Promise<void>;
}

/** Wires the packages together, recovers what was live, and listens. Its errors say what to do. */
export async function startGateway(settings: Settings, log: Logger): Promise<Gateway> {
  const { password, rooms = [], retainDays } = settings;
  const { address: host } = await lookup(settings.host).catch((error) => {
    throw new Error(`cannot listen on ${settings.host}: ${causeOf(error)}. Check --host.`);
  });
  const site = new Site(settings);
  const store = openStore(settings.data);
  const limits = { ...DEFAULT_LIMITS, ...settings.limits };
  const hub = new Hub({ journal: store.journal, limits, log, rooms, strategies: STRATEGY_NAMES });
  const connections = new ConnectionRegistry({
    connectionsAnAddress: limits.connectionsAnAddress,
    isProxy: (address) => site.isProxy(address),
    onRefusal: (door) => hub.refusals.next({ protocol: door, code: "too-many-connections" }),
  });
  // By default RxJS lets one subscriber's error end the process.
  rxjs.onUnhandledError = (err) => log.error({ err }, "a subscriber failed");
  logMatches(hub);
  const metrics = collectMetrics(hub, connections);
  const stopPruning = retainDays === undefined ? undefined : retain(store.journal, retainDays, log);

  let isClosed = false;
  function close(): void {
    if (isClosed) return;
    isClosed = true;
    connections.closeAll();
    metrics.stop();
    stopPruning?.();
    store.close();
  }
  const failure = hub.ledger.failure.then((error) => {
    close();
    const mend = "Nothing unsaved was answered. Free some space or mend the disk, then start again to recover.";
    return new Error(`the journal in ${settings.data} could not be written (${messageOf(error)}). ${mend}`);
  });

  try {
    const adminToken = settings.adminToken ?? keptAdminToken(settings.data);
    const hasWalkUp = isLoopback(host) && !site.publicUrl;
    const isAdmin: HttpContext["isAdmin"] = (request) => carriesToken(request, adminToken);
    const context: HttpContext = { hub, site, connections, host, seatPorts: settings.seatPorts, hasWalkUp, isAdmin };

    // Each protocol takes up its own seats as they are recovered.
    const desk = new SeatDesk(context);
    awaitReturningPlayers(hub);
    playHouseBots(hub);
    recover(hub);
    await desk.reopenPorts();

    const listenTcp = (room: string, port: number, mend: string): Promise<number> =>
      listen(makeTcpServer({ hub, password, room }, connections), port, host, mend);
    const tcpPort = await listenTcp(PUBLIC_ROOM, settings.tcpPort, "Choose another with --tcp-port.");
    const roomPorts = new Map<string, number>();
    for (const { name, tcpPort: port } of rooms) {
      if (port !== undefined) roomPorts.set(name, await listenTcp(name, port, "Change it in the rooms file."));
    }
    const { server, feed } = makeWeb({
      context,
      desk,
      registry: metrics.registry,
      pageFolder: settings.pageFolder,
      tcpPortOf: (room) => ({
        port: roomPorts.get(room) ?? tcpPort,
        isOwn: room === PUBLIC_ROOM || roomPorts.has(room),
      }),
    });
    const httpPort = await listen(server, settings.httpPort, host, "Choose another with --http-port.");

    async function stop(): Promise<void> {
      if (isClosed) return;
      stopPruning?.();
      if (hub.stop()) store.journal.compact();
      feed.stop();
      await sleep(FAREWELL_MS);
      close();
    }
    return { tcpPort, httpPort, roomPorts, hasWalkUp, hub, failure, stop };
  } catch (error) {
    hub.ledger.close();
    close();
    throw error;
  }
}
