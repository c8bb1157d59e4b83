import type { IncomingMessage } from "node:http";
import type { Server } from "node:net";
import { STRATEGY_NAMES } from "@battleship/bots";
import { type HttpContext, SeatDirectory } from "@battleship/http";
import { DEFAULT_LIMITS, type HubControl, type Journal, openHub, PUBLIC_ROOM } from "@battleship/hub";
import { isLoopback, listen, Site } from "@battleship/sockets";
import { awaitReturningPlayers, makeTcpServer } from "@battleship/tcp";
import type { Logger } from "pino";
import { bearerOf } from "./admin-token.ts";
import { startChores } from "./chores.ts";
import type { Sharing } from "./cluster/sharing.ts";
import { Drain } from "./drain.ts";
import { playHouseBots } from "./house-bots.ts";
import { listeningAddress, makeNetwork } from "./network.ts";
import { outsideUrlOf } from "./outside-url.ts";
import { Rooms } from "./rooms.ts";
import type { Settings } from "./settings.ts";
import { Shutdown } from "./shutdown.ts";
import type { GatewayStorage } from "./storage.ts";
import { makeWeb } from "./web.ts";

export interface Gateway {
  readonly tcpPort: number;
  readonly httpPort: number;
  /** The rooms that have a TCP port of their own. */
  readonly roomPorts: ReadonlyMap<string, number>;
  /** Whether a shot at `/` takes a seat by itself. Only a gateway that serves its own machine alone allows that. */
  readonly hasWalkUp: boolean;
  readonly control: HubControl;
  readonly journal: Journal;
  /** Resolves with the cause if a commit fails. By then every connection has been closed without an answer. */
  readonly failure: Promise<Error>;
  /** Resolves once the operator has asked for a drain, and a `stop` at once would cut no match short. */
  readonly drained: Promise<void>;
  stop(): Promise<void>;
}

/** Wires the packages together, recovers the live matches, and listens. It closes the storage when it fails or stops. */
export async function serve(settings: Settings, storage: GatewayStorage, log: Logger): Promise<Gateway> {
  const { password, seatPorts, pageFolder } = settings;
  const { journal, adminToken } = storage;
  const isShared = storage.share !== undefined;
  let sharing: Sharing | undefined;
  const control = openHub({
    journal,
    limits: { ...DEFAULT_LIMITS, ...settings.limits },
    log,
    rooms: settings.rooms ?? [],
    strategies: STRATEGY_NAMES,
    isShared,
    excuse: () => sharing?.hasRecentFailure(),
  });
  const { hub } = control;
  const network = makeNetwork(hub, new Site(settings));
  const shutdown = new Shutdown(control, storage);
  shutdown.onClose(() => network.connections.closeAll());
  const { registry, stop: stopChores } = startChores(control, network, storage, settings.retainDays);
  shutdown.onClose(stopChores);

  try {
    const host = await listeningAddress(settings.host, "--host");
    const httpHost = settings.httpHost === undefined ? host : await listeningAddress(settings.httpHost, "--http-host");
    sharing = await storage.share?.(control);
    const failure = shutdown.closeOn(sharing ? Promise.race([control.failure, sharing.failure]) : control.failure);
    const unlessFailing = (work: Promise<void>): Promise<void> =>
      Promise.race([work, failure.then((error) => Promise.reject(error))]);

    const hasWalkUp = isLoopback(host) && isLoopback(httpHost) && !network.site.publicUrl && !isShared;
    const isAdmin = (request: IncomingMessage): boolean => {
      const given = bearerOf(request);
      return given !== undefined && adminToken.is(given);
    };
    const context: HttpContext = { hub, network, host, seatPorts, hasWalkUp, isShared, isAdmin };

    // Each protocol must be ready to take up its own seats before they are recovered from the journal.
    const seats = new SeatDirectory(context);
    awaitReturningPlayers(hub);
    playHouseBots(hub, network.queue);
    // One of several gateways recovers later, as it takes its share of the rooms.
    if (!sharing) await unlessFailing(control.recover());
    await seats.portsReopened();

    const makeTcp = (room: string): Server =>
      makeTcpServer({ hub, network, password, room, wasCutOff: sharing?.wasCutOff }, sharing?.dispatchFor(room));
    const publicTcp = makeTcp(PUBLIC_ROOM);
    const tcpPort = await listen(publicTcp, settings.tcpPort, host, "Choose another with --tcp-port.");

    const rooms = new Rooms(control, context, makeTcp);
    const drain = new Drain(control, () => control.matchesAtRisk() + (sharing?.passing() ?? 0));
    shutdown.onClose(() => drain.stop());
    const controls = { control, rooms, adminToken, drain };
    const ways = { tcpPort, outsideUrl: () => outsideUrlOf({ host: httpHost, port: httpPort }, settings.publicUrl) };
    const { server, feed } = makeWeb({ context, seats, controls, journal, sharing, registry, pageFolder, ways });
    const httpPort: number = await listen(server, settings.httpPort, httpHost, "Choose another with --http-port.");
    await rooms.openPorts();
    if (sharing) await unlessFailing(sharing.begin(server, (room) => rooms.serverOf(room) ?? publicTcp));

    const stop = (): Promise<void> =>
      shutdown.stop(() => {
        feed.stop();
        sharing?.stopPassing();
      });
    const ports = { tcpPort, httpPort, roomPorts: rooms.ports };
    return { ...ports, hasWalkUp, control, journal, failure, drained: drain.done, stop };
  } catch (error) {
    await shutdown.abandonStart();
    throw error;
  }
}
