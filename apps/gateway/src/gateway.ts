import type { Server } from "node:net";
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
import { AdminToken } from "./admin-token.ts";
import { Drain } from "./drain.ts";
import { playHouseBots } from "./house-bots.ts";
import { logJournalTrouble } from "./journal-watch.ts";
import { logMatches } from "./match-log.ts";
import { collectMetrics } from "./metrics.ts";
import { listeningAddress, makeNetwork } from "./network.ts";
import { retain } from "./retention.ts";
import { Rooms } from "./rooms.ts";
import type { Settings } from "./settings.ts";
import { makeWeb } from "./web.ts";

/** Time for the last words of a clean stop to leave. */
const FAREWELL_MS = 30;
/** A stop waits this long for a journal that another program has locked. Nothing unsaved has been answered. */
const LAST_COMMIT_MS = 3000;

export interface Gateway {
  /** The addresses that it listens on. */
  readonly host: string;
  readonly httpHost: string;
  readonly tcpPort: number;
  readonly httpPort: number;
  /** The rooms that have a TCP port of their own. */
  readonly roomPorts: ReadonlyMap<string, number>;
  readonly hasWalkUp: boolean;
  readonly control: HubControl;
  readonly journal: Journal;
  /** Gives the cause if a commit fails. By then every connection is closed, unanswered. */
  readonly failure: Promise<Error>;
  /** Resolves once the operator has asked for a drain, and a `stop` at once would cut no match short. */
  readonly drained: Promise<void>;
  stop(): Promise<void>;
}

/** Wires the packages together, recovers what was live, and listens. Its errors say what to do. */
export async function startGateway(settings: Settings, log: Logger): Promise<Gateway> {
  const { password, retainDays } = settings;
  const host = await listeningAddress(settings.host, "--host");
  const httpHost = settings.httpHost === undefined ? host : await listeningAddress(settings.httpHost, "--http-host");
  const site = new Site(settings);
  const store = openStore(settings.data);
  const { journal } = store;
  const limits = { ...DEFAULT_LIMITS, ...settings.limits };
  const control = openHub({ journal, limits, log, rooms: settings.rooms ?? [], strategies: STRATEGY_NAMES });
  const { hub } = control;
  const network = makeNetwork(hub, site);
  // By default RxJS lets one subscriber's error end the process.
  rxjs.onUnhandledError = (err) => log.error({ err }, "a subscriber failed");
  logMatches(control);
  const metrics = collectMetrics(control, network, journal);
  const drain = new Drain(control);
  const chores = [metrics.stop, () => drain.stop(), logJournalTrouble(control, journal)];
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
    const adminToken = new AdminToken(settings.data, settings.adminToken);
    const hasWalkUp = isLoopback(host) && isLoopback(httpHost) && !site.publicUrl;
    const isAdmin: HttpContext["isAdmin"] = (request) => adminToken.isIn(request);
    const context: HttpContext = { hub, network, host, seatPorts: settings.seatPorts, hasWalkUp, isAdmin };

    // Each protocol takes up its own seats as they are recovered.
    const seats = new SeatDirectory(context);
    awaitReturningPlayers(hub);
    playHouseBots(hub, network.queue);
    await Promise.race([control.recover(), failure.then((error) => Promise.reject(error))]);
    await seats.portsReopened();

    const tcpServerFor = (room: string): Server => makeTcpServer({ hub, network, password, room });
    const tcpPort = await listen(tcpServerFor(PUBLIC_ROOM), settings.tcpPort, host, "Choose another with --tcp-port.");
    const rooms = new Rooms(control, host, tcpServerFor);
    const { server, feed } = makeWeb({
      context,
      seats,
      controls: { control, rooms, adminToken, drain },
      registry: metrics.registry,
      pageFolder: settings.pageFolder,
      tcpPort,
    });
    const httpPort = await listen(server, settings.httpPort, httpHost, "Choose another with --http-port.");
    await rooms.openPorts();

    async function stop(): Promise<void> {
      if (isClosed) return;
      const isSaved = await Promise.race([control.stop(), sleep(LAST_COMMIT_MS, false)]);
      feed.stop();
      await sleep(FAREWELL_MS);
      if (isSaved && !isClosed) journal.compact();
      close();
    }
    const ports = { tcpPort, httpPort, roomPorts: rooms.ports };
    return { host, httpHost, ...ports, hasWalkUp, control, journal, failure, drained: drain.done, stop };
  } catch (error) {
    await control.stop();
    close();
    throw error;
  }
}
