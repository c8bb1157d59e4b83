import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@battleship/core";
import type { Endpoint } from "@battleship/sockets";
import { Database, Superseded } from "@battleship/store/postgres";
import type { Logger } from "pino";
import { type Gateway, serve } from "../gateway.ts";
import type { Settings } from "../settings.ts";
import { openSite } from "./site-storage.ts";

const RETRY_MS = 500;

/**
 * Runs one of several gateways. If the others took its rooms over while it was frozen or cut off, what it has in memory
 * is out of date. It then drops that and all its connections, and joins again as a new gateway on the same ports.
 */
export async function joinSite(
  settings: Settings,
  site: { url: string; advertised: Endpoint },
  log: Logger,
): Promise<Gateway> {
  const database = new Database(site.url);
  const start = async (as: Settings): Promise<Gateway> => serve(as, await openSite(database, site.advertised, as), log);
  const first = await start(settings);
  const rooms = settings.rooms?.map((room) => ({ ...room, tcpPort: first.roomPorts.get(room.name) }));
  const again = { ...settings, tcpPort: first.tcpPort, httpPort: first.httpPort, rooms };
  let current = first;
  let isStopped = false;

  async function rejoin(): Promise<void> {
    for (let told = ""; !isStopped; await sleep(RETRY_MS)) {
      try {
        current = await start(again);
        return isStopped ? current.stop() : log.info("joined the site again");
      } catch (error) {
        if (messageOf(error) !== told) log.warn(`${messageOf(error)}. Trying again`);
        told = messageOf(error);
      }
    }
  }

  /** Gives the failure that ends the gateway, or nothing when it has drained. */
  async function live(): Promise<Error | undefined> {
    while (!isStopped) {
      const end = await Promise.race([current.failure, current.drained]);
      if (!(end instanceof Superseded)) return end ?? undefined;
      log.warn(`${end.message}, so it has dropped its connections`);
      if (current.control.isDraining()) break;
      await rejoin();
    }
    return undefined;
  }

  const end = live();
  const never = new Promise<never>(() => {});
  return {
    ...first,
    get control() {
      return current.control;
    },
    get journal() {
      return current.journal;
    },
    failure: end.then((error) => error ?? never),
    drained: end.then((error) => (error ? never : undefined)),
    stop() {
      isStopped = true;
      return current.stop();
    },
  };
}
