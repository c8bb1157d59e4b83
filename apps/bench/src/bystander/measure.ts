import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sample, Timing } from "../meter.ts";
import type { Server } from "../servers.ts";
import type { Load } from "./loads.ts";

const MIB = 1024 * 1024;

/** A bystander's longest wait while a load is kept up, and what the gateway came to hold in memory and on disk. */
export async function measureBystander(server: Server, load: Load, { seconds }: Timing): Promise<Sample> {
  const push = await load(server);
  const bystander = fork(new URL("bystander.ts", import.meta.url), [`${server.tcpPort}`, `${server.httpPort}`]);
  const failed = once(bystander, "exit").then(() => Promise.reject(new Error("the bystander was turned away")));
  const heard = async (): Promise<unknown> => (await Promise.race([once(bystander, "message"), failed]))[0];
  await heard();

  let isRunning = true;
  async function keepUp(): Promise<void> {
    while (isRunning) await push();
  }
  await Promise.race([keepUp(), sleep(seconds * 1000)]);
  isRunning = false;
  bystander.send("stop");
  const cost = Number(await heard());
  return { cost, peakMib: server.peakMemoryBytes() / MIB, diskMib: server.diskBytes() / MIB };
}
