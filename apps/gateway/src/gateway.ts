import { setTimeout as sleep } from "node:timers/promises";
import { STRATEGY_NAMES } from "@battleship/bots";
import { messageOf } from "@battleship/core";
import { type HttpContext, SeatDirectory } from "@battleship/http";
import { DEFAULT_LIMITS, type HubControl, type Journal, openHub, PUBLIC_ROOM } from "@battleship/hub";
import { isLoopback, listen, Site } from "@battleship/sockets";
import { openStore } from "@battleship/store";
import { awaitReturningPlayers, makeTcpServer } from "@battleship/tcp";
import type { Logger } from "pino";
import { config as rxjs } from "rxjs";
import { carriesToken, keptAdminToken } from "./admin.ts";
import { playHouseBots } from "./house-bots.ts";
import { logJournalTrouble } from "./journal-watch.ts";
import { logMatches } from "./match-log.ts";
import { collectMetrics } from "./metrics.ts";
import { listeningAddress, makeNetwork } from "./network.ts";
import { retain } from "./retention.ts";
import type { Settings } from "./settings.ts";
import { makeWeb } from "./web.ts";

/** Time for the last words of a clean stop to leave. */
const FAREWELL_MS = 30;
/** A stop waits this long for a journal that another program has locked. Nothing unsaved has been answered. */
const LAST_COMMIT_MS = 3000;

export interface Gateway {
  /** The address that it listens on. */
  readonly host: string;
  readonly tcpPort: number;
  readonly httpPort: number;
  /** The rooms that have a TCP port of their own. */
  readonly roomPorts: ReadonlyMap<string, number>;
  readonly hasWalkUp: boolean;
  readonly control: HubControl;
  readonly journal: Journal;
  /** Gives the cause if a commit fails. By then every connection is closed, unanswered. */
  readonly failure: Promise<Error>;
  stop(): Promise<void>;
}

/** Wires the packages together, recovers what was live, and listens. Its errors say what to do. */
export async function startGateway(settings: Settings, log: Logger): Promise<Gateway> {
  const { password, rooms = [], retainDays } = settings;
  const host = await listeningAddress(settings.host);
  const site = new Site(settings);
  const store = openStore(settings.data);
  const { journal } = store;
  const limits = { ...DEFAULT_LIMITS, ...settings.limits };
  const control = openHub({ journal, limits, log, rooms, strategies: STRATEGY_NAMES });
  const { hub } = control;
  const network = makeNetwork(hub, site);
  // By default RxJS lets one subscriber's error end the process.
  rxjs.onUnhandledError = (err) => log.error({ err }, "a subscriber failed");
  logMatches(control);
  const metrics = collectMetrics(control, network, journal);
  const chores = [metrics.stop, logJournalTrouble(control, journal)];
  if (retainDays !== undefined) chores.push(retain(journal, retainDays, log));

  let isClosed = false;
  function close(): void {
    if (isClosed) return;
    isClosed = true;
    network.connections.closeAll();
    for (const stopChore of chores) stopChore();
    store.close();
  }
  const failure = control.failure.then((error) => {
    close();
    const mend = "Nothing unsaved was answered. Free some space or mend the disk, then start again to recover.";
    return new Error(`the journal in ${settings.data} could not be written (${messageOf(error)}). ${mend}`);
  });

  try {
    const adminToken = settings.adminToken ?? keptAdminToken(settings.data);
    const hasWalkUp = isLoopback(host) && !site.publicUrl;
    const isAdmin: HttpContext["isAdmin"] = (request) => carriesToken(request, adminToken);
    const context: HttpContext = { hub, network, host, seatPorts: settings.seatPorts, hasWalkUp, isAdmin };

    // Each protocol takes up its own seats as they are recovered.
    const seats = new SeatDirectory(context);
    awaitReturningPlayers(hub);
    playHouseBots(hub, network.queue);
    await Promise.race([control.recover(), failure.then((error) => Promise.reject(error))]);
    await seats.portsReopened();

    const listenTcp = (room: string, port: number, mend: string): Promise<number> =>
      listen(makeTcpServer({ hub, network, password, room }), port, host, mend);
    const tcpPort = await listenTcp(PUBLIC_ROOM, settings.tcpPort, "Choose another with --tcp-port.");
    const roomPorts = new Map<string, number>();
    for (const { name, tcpPort: port } of rooms) {
      if (port !== undefined) roomPorts.set(name, await listenTcp(name, port, "Change it in the rooms file."));
    }
    const { server, feed } = makeWeb({
      context,
      seats,
      registry: metrics.registry,
      pageFolder: settings.pageFolder,
      isStuck: control.isStuck,
      tcpPortOf: (room) => ({
        port: roomPorts.get(room) ?? tcpPort,
        isOwn: room === PUBLIC_ROOM || roomPorts.has(room),
      }),
    });
    const httpPort = await listen(server, settings.httpPort, host, "Choose another with --http-port.");

    async function stop(): Promise<void> {
      if (isClosed) return;
      const isSaved = await Promise.race([control.stop(), sleep(LAST_COMMIT_MS, false)]);
      feed.stop();
      await sleep(FAREWELL_MS);
      if (isSaved && !isClosed) journal.compact();
      close();
    }
    return { host, tcpPort, httpPort, roomPorts, hasWalkUp, control, journal, failure, stop };
  } catch (error) {
    await control.stop();
    close();
    throw error;
  }
}
