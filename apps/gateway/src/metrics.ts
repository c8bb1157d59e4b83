import { monitorEventLoopDelay } from "node:perf_hooks";
import { ofPlayer, PROTOCOLS, type Protocol } from "@battleship/core";
import type { HubControl, Journal } from "@battleship/hub";
import type { Network } from "@battleship/sockets";
import { Counter, Gauge, Histogram, Registry } from "prom-client";

const DELAY_SAMPLE_MS = 20;

export interface Metrics {
  readonly registry: Registry;
  stop(): void;
}

export function collectMetrics(control: HubControl, { connections, unsent }: Network, journal: Journal): Metrics {
  const registry = new Registry();
  const about = (name: string, help: string, ...labelNames: string[]) => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });

  function gauge(name: string, help: string, read: () => number): void {
    new Gauge({
      ...about(name, help),
      collect() {
        this.set(read());
      },
    });
  }

  function countByProtocol(
    name: string,
    help: string,
    protocols: readonly string[],
    members: () => Iterable<string>,
  ): void {
    new Gauge({
      ...about(name, help, "protocol"),
      collect() {
        const all = [...members()];
        for (const protocol of protocols) this.set({ protocol }, all.filter((one) => one === protocol).length);
      },
    });
  }

  countByProtocol("battleship_connections", "Open connections.", ["tcp", "http", "feed"], () =>
    connections.protocolsInUse(),
  );
  countByProtocol("battleship_seats", "Seats in memory.", PROTOCOLS, () =>
    control.census().seats.map((seat) => seat.protocol),
  );
  gauge("battleship_matches_live", "Matches in play.", () => control.census().liveMatches);
  gauge("battleship_shards", "The parts of the site's rooms that this gateway holds.", () => control.holdings.size);
  gauge("battleship_unsent_bytes", "Output that waits in memory for slow readers.", () => unsent.bytes);
  gauge("battleship_disk_nearly_full", "1 while new seats and chat are refused.", () => Number(journal.isNearlyFull()));
  gauge("process_resident_memory_bytes", "Resident memory.", () => process.memoryUsage.rss());
  gauge("nodejs_heap_size_used_bytes", "Heap in use.", () => process.memoryUsage().heapUsed);

  const delay = monitorEventLoopDelay({ resolution: DELAY_SAMPLE_MS });
  delay.enable();
  const lateness = new Gauge({
    ...about("battleship_event_loop_delay_seconds", "How late the event loop ran since the last scrape.", "quantile"),
    collect() {
      for (const quantile of [0.5, 0.99, 1]) {
        this.set({ quantile }, Math.max(0, delay.percentile(quantile * 100) / 1e6 - DELAY_SAMPLE_MS) / 1000);
      }
      delay.reset();
    },
  });
  // Prometheus allows `quantile` only on a summary, but prom-client's Summary works its quantiles out itself.
  // Ours come from Node, so this is a gauge that calls itself a summary.
  Object.assign(lateness, { type: "summary" });

  // A labelled counter hashes its labels on every call, so shots are tallied here and handed over at a scrape.
  const shots: Record<Protocol, number> = { tcp: 0, http: 0, bot: 0 };
  new Counter({
    ...about("battleship_shots_total", "Shots, by the protocol of the player who fired.", "protocol"),
    collect() {
      this.reset();
      for (const protocol of PROTOCOLS) this.inc({ protocol }, shots[protocol]);
    },
  });
  const started = new Counter(about("battleship_matches_started_total", "Matches started, by pairing.", "protocols"));
  const ended = new Counter(about("battleship_matches_ended_total", "Matches ended.", "reason"));
  const refusals = new Counter(about("battleship_refusals_total", "What was turned down.", "protocol", "code"));
  const commits = new Histogram({
    ...about("battleship_commit_seconds", "Time of one synced commit."),
    buckets: [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1],
  });

  control.refusals.subscribe((labels) => refusals.inc({ ...labels }));
  control.commits.subscribe(({ seconds, batches }) => {
    commits.observe(seconds);
    for (const [{ players }, batch] of batches) {
      for (const event of batch) {
        if (event.type === "shot") shots[ofPlayer(players, event.player).protocol]++;
        else if (event.type === "ended") ended.inc({ reason: event.reason });
        else if (event.type === "started")
          started.inc({
            protocols: players
              .map((one) => one.protocol)
              .sort()
              .join("-"),
          });
      }
    }
  });
  return { registry, stop: () => delay.disable() };
}
