import type { Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { STRATEGY_NAMES } from "@battleship/bots";
import { type HttpContext, SeatDirectory } from "@battleship/http";
import { ALL_SHARDS, DEFAULT_LIMITS, type HubControl, type Journal, openHub, PUBLIC_ROOM } from "@battleship/hub";
import { isLoopback, listen, Site } from "@battleship/sockets";
import { awaitReturningPlayers, makeTcpServer } from "@battleship/tcp";
import type { Logger } from "pino";
import { config as rxjs } from "rxjs";
import { bearerOf } from "./admin-token.ts";
import { Drain } from "./drain.ts";
import type { Home, Sharing } from "./home.ts";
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

/** Wires the packages together, recovers what was live, and listens. It closes the home when it fails or stops. */
export async function serve(settings: Settings, home: Home, log: Logger): Promise<Gateway> {
  const { password, retainDays } = settings;
  const { journal, adminToken } = home;
  const isShared = home.share !== undefined;
  const limits = { ...DEFAULT_LIMITS, ...settings.limits };
  let sharing: Sharing | undefined;
  const excuse = (): Promise<boolean> | undefined => sharing?.hasRecentFailure();
  const control = openHub({
    journal,
    limits,
    log,
    rooms: settings.rooms ?? [],
    strategies: STRATEGY_NAMES,
    isShared,
    excuse,
  });
  const { hub } = control;
  const site = new Site(settings);
  const network = makeNetwork(hub, site);
  // By default RxJS lets one subscriber's error end the process.
  rxjs.onUnhandledError = (err) => log.error({ err }, "a subscriber failed");
  logMatches(control);
  const metrics = collectMetrics(control, network, journal);
  const chores = [metrics.stop];
  if (!isShared) chores.push(logJournalTrouble(control, journal));
  if (retainDays !== undefined) chores.push(retain(journal, retainDays, log));

  let isClosed = false;
  function close(): void {
    if (isClosed) return;
    isClosed = true;
    // Nothing that the closing of the connections sets off may reach the journal, or outlive this gateway.
    void control.handOver(ALL_SHARDS);
    home.close();
    network.connections.closeAll();
    for (const stopChore of chores) stopChore();
  }

  try {
    const host = await listeningAddress(settings.host, "--host");
    const httpHost = settings.httpHost === undefined ? host : await listeningAddress(settings.httpHost, "--http-host");
    sharing = await home.share?.(control);
    const failure = Promise.race([control.failure, sharing?.failure ?? control.failure]).then((error) => {
      // A stop closes the home, which is no failure.
      if (isClosed) return new Promise<never>(() => {});
      close();
      return home.explain(error);
    });
    const unlessFailing = (work: Promise<void>): Promise<void> =>
      Promise.race([work, failure.then((error) => Promise.reject(error))]);
    const hasWalkUp = isLoopback(host) && isLoopback(httpHost) && !site.publicUrl && !isShared;
    const isAdmin: HttpContext["isAdmin"] = (request) => {
      const given = bearerOf(request);
      return given !== undefined && adminToken.is(given);
    };
    const context: HttpContext = { hub, network, host, seatPorts: settings.seatPorts, hasWalkUp, isShared, isAdmin };

    // Each protocol takes up its own seats as they are recovered.
    const seats = new SeatDirectory(context);
    awaitReturningPlayers(hub);
    playHouseBots(hub, network.queue);
    if (!sharing) await unlessFailing(control.recover());
    await seats.portsReopened();

    const makeTcp = (room: string): Server =>
      makeTcpServer({ hub, network, password, room, wasCutOff: sharing?.wasCutOff }, sharing?.dispatchFor(room));
    const publicTcp = makeTcp(PUBLIC_ROOM);
    const tcpPort = await listen(publicTcp, settings.tcpPort, host, "Choose another with --tcp-port.");
    const rooms = new Rooms(control, host, makeTcp, isShared);
    const drain = new Drain(control, () => control.matchesAtRisk() + (sharing?.passing() ?? 0));
    chores.push(() => drain.stop());
    const controls = { control, rooms, adminToken, drain };
    const { pageFolder } = settings;
    const { server, feed } = makeWeb({
      context,
      seats,
      controls,
      journal,
      sharing,
      registry: metrics.registry,
      pageFolder,
      tcpPort,
    });
    const httpPort = await listen(server, settings.httpPort, httpHost, "Choose another with --http-port.");
    await rooms.openPorts();
    if (sharing) await unlessFailing(sharing.begin(server, (room) => rooms.serverOf(room) ?? publicTcp));

    async function stop(): Promise<void> {
      if (isClosed) return;
      const isSaved = await Promise.race([control.stop(), sleep(LAST_COMMIT_MS, false)]);
      feed.stop();
      sharing?.stopPassing();
      await sleep(FAREWELL_MS);
      if (isSaved && !isClosed)
        await Promise.race([home.tidy().catch(() => {}), sleep(LAST_COMMIT_MS, undefined, { ref: false })]);
      close();
    }
    const ports = { tcpPort, httpPort, roomPorts: rooms.ports };
    return { host, httpHost, ...ports, hasWalkUp, control, journal, failure, drained: drain.done, stop };
  } catch (error) {
    if (!isShared && !isClosed) await control.stop();
    close();
    throw error;
  }
}
