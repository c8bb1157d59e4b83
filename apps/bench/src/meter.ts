import { createHistogram } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import type { Server } from "./servers.ts";

export interface Sample {
  /** What is compared: CPU microseconds an operation, or bytes. Less is better. */
  readonly cost: number;
  readonly perSecond?: number;
  readonly p50Ms?: number;
  readonly p99Ms?: number;
  readonly peakMib?: number;
  readonly diskMib?: number;
}

export interface Timing {
  readonly warmUpSeconds: number;
  readonly seconds: number;
}

/** Counts what a load gets done. The load goes on while `isRunning`. */
export class Meter {
  isRunning = true;
  operations = 0;
  readonly #latency = createHistogram();

  record(since: number, operations = 1): void {
    this.operations += operations;
    this.#latency.record(Math.max(1, Math.round((performance.now() - since) * 1000)));
  }

  /** Samples a stretch after the warm-up, then stops the load and waits for it. */
  async sample(server: Server, load: Promise<unknown>, { warmUpSeconds, seconds }: Timing): Promise<Sample> {
    const wait = (time: number): Promise<unknown> => Promise.race([sleep(time * 1000), load]);
    await wait(warmUpSeconds);
    this.#latency.reset();
    const before = { operations: this.operations, cpu: server.cpuSeconds(), at: performance.now() };
    await wait(seconds);
    const operations = this.operations - before.operations;
    const sample = {
      cost: ((server.cpuSeconds() - before.cpu) * 1e6) / operations,
      perSecond: (operations * 1000) / (performance.now() - before.at),
      p50Ms: this.#latency.percentile(50) / 1000,
      p99Ms: this.#latency.percentile(99) / 1000,
    };
    this.isRunning = false;
    await load;
    return sample;
  }
}
