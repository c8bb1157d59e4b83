import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { accept, type Result, refuse } from "@battleship/core";
import { causeOf } from "@battleship/sockets";
import { allListeners } from "./listeners.ts";
import type { RunningProgram } from "./running-program.ts";

const POLL_MS = 10;
/**
 * Reading the system's list of sockets is slow. Linux shows when a program has gone to sleep, as a server does once it
 * listens, so there the list is seldom read at other times.
 */
const LOOK_MS = process.platform === "linux" ? 250 : 50;
const BUSY_LOOKS = process.platform === "linux" ? 2 : 0;
/** How long a sleeping server must have had another port, and not the given one. */
const SETTLED_MS = 60;
/** A server may open some other port first. This is its time for the given one, unless it is seen to be asleep. */
const SECOND_PORT_MS = 2000;
/** A command that ends well may have left its server starting in the background. */
const DAEMON_MS = 500;

/** The port on which a server has come to listen: the given one, or its own. Nothing if it failed or time was up. */
export async function comesToListen(program: RunningProgram, given: number, ms: number): Promise<number | undefined> {
  let until = Date.now() + ms;
  let nextLook = Date.now() + LOOK_MS;
  let busyLooks = 0;
  let other: { port: number; since: number } | undefined;
  while (true) {
    await sleep(POLL_MS);
    if (program.hasExited) until = Math.min(until, Date.now() + (program.hasFailed ? 0 : DAEMON_MS));
    const [isLate, isAsleep] = [Date.now() >= until, program.isAsleep];
    const isDue = isLate || Date.now() >= nextLook;
    if (!isDue && !isAsleep) continue;
    if (isDue) {
      // What listens may be outside its process group, as a container is.
      const isListening = (await allListeners()).some(({ port }) => port === given);
      // One that is still at work gets a while to finish, since some read their board only after they listen.
      if (isListening && (isLate || isAsleep || ++busyLooks > BUSY_LOOKS)) return given;
      nextLook = Date.now() + LOOK_MS;
      if (isListening) continue;
    }
    const ports = await program.ports();
    if (ports.includes(given)) return given;
    const [port] = ports;
    if (port !== other?.port) other = port === undefined ? undefined : { port, since: Date.now() };
    if (isLate || (other && Date.now() - other.since >= (isAsleep ? SETTLED_MS : SECOND_PORT_MS))) return port;
  }
}

/** Connects at the first of these hosts that takes it. */
export async function reach(port: number, timeoutMs: number, hosts = ownAddresses()): Promise<Result<Socket, "gone">> {
  let cause: string | undefined;
  for (const host of hosts) {
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true }).on("error", () => {});
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      await once(socket, "connect", { signal });
      return accept(socket);
    } catch (error) {
      socket.destroy();
      cause ??= signal.aborted ? "the connection timed out" : causeOf(error);
    }
  }
  return refuse("gone", `it cannot be reached on port ${port}: ${cause}`);
}

/** Loopback first. Some servers listen only on the address of the machine's own name, or of its network card. */
function ownAddresses(): string[] {
  const cards = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const others = cards.filter(({ family }) => family === "IPv4").map(({ address }) => address);
  return [...new Set(["127.0.0.1", "::1", ...(process.platform === "linux" ? ["127.0.1.1"] : []), ...others])];
}
