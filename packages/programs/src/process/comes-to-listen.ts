import { setTimeout as sleep } from "node:timers/promises";
import { allListeners } from "./listeners.ts";
import type { RunningProgram } from "./running-program.ts";

const POLL_MS = 10;
/**
 * Reading the system's list of sockets is slow. Linux shows when a program is asleep, as a server is once it listens,
 * so there the list is read at once for a sleeping program and only this often for a busy one.
 */
const LOOK_MS = process.platform === "linux" ? 250 : 50;
/** Some servers read their board only after they listen, so one that is still busy gets this many more looks. */
const BUSY_LOOKS = process.platform === "linux" ? 2 : 0;
/** A sleeping server that has listened only on another port for this long has chosen that port for good. */
const SETTLED_MS = 60;
/** A busy server may open another port first, and then has this long to open the given one as well. */
const SECOND_PORT_MS = 2000;
/** A command that exits with 0 may have left its server starting in the background, which gets this long. */
const DAEMON_MS = 500;

/**
 * Waits until a server listens, and gives the port: the given one, or one that it chose itself. Gives nothing if the
 * server fails or the time runs out.
 */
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
      // The listener may be outside the program's process group, as it is when the command starts a container.
      const isListening = (await allListeners()).some(({ port }) => port === given);
      if (isListening && (isLate || isAsleep || ++busyLooks > BUSY_LOOKS)) return given;
      nextLook = Date.now() + LOOK_MS;
      if (isListening) continue;
    }
    const ports = await program.ports(given);
    if (ports.includes(given)) return given;
    const [port] = ports;
    if (port !== other?.port) other = port === undefined ? undefined : { port, since: Date.now() };
    if (isLate || (other && Date.now() - other.since >= (isAsleep ? SETTLED_MS : SECOND_PORT_MS))) return port;
  }
}
