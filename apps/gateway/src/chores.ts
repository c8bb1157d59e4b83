import type { HubControl } from "@battleship/hub";
import type { Network } from "@battleship/sockets";
import { config as rxjs } from "rxjs";
import { logJournalTrouble } from "./journal-watch.ts";
import { logMatches } from "./match-log.ts";
import { collectMetrics, type Metrics } from "./metrics.ts";
import { retain } from "./retention.ts";
import type { GatewayStorage } from "./storage.ts";

/** Starts the work that goes on beside play: the log, the metrics and the deleting of old matches. `stop` ends it all. */
export function startChores(
  control: HubControl,
  network: Network,
  { journal, share }: GatewayStorage,
  retainDays: number | undefined,
): Metrics {
  const { log } = control.hub;
  // By default RxJS lets one subscriber's error end the process.
  rxjs.onUnhandledError = (err) => log.error({ err }, "a subscriber failed");
  logMatches(control);
  const metrics = collectMetrics(control, network, journal);
  const stops = [metrics.stop];
  // A shared database has other troubles, which cluster/watch-database.ts logs.
  if (!share) stops.push(logJournalTrouble(control, journal));
  if (retainDays !== undefined) stops.push(retain(journal, retainDays, log));
  return {
    registry: metrics.registry,
    stop() {
      for (const stop of stops) stop();
    },
  };
}
