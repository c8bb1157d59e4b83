import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { listen } from "@battleship/sockets";
import type { RunningProgram } from "./running-program.ts";

const POLL_MS = process.platform === "linux" ? 10 : 50;
/** A command that ends well may have left its server starting in the background. */
const DAEMON_MS = 500;

/** Gives the wanted port, or any for 0. Binding shows that it is free without connecting to whatever has it. */
export async function freePort(wanted: number, mend: string): Promise<number> {
  const server = createServer();
  const port = await listen(server, wanted, undefined, mend);
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Says whether a server came to listen before it failed or the time was up. */
export async function comesToListen(program: RunningProgram, port: number, ms: number): Promise<boolean> {
  let until = Date.now() + ms;
  while (!(await isListening(port))) {
    if (program.hasExited) until = Math.min(until, Date.now() + (program.hasFailed ? 0 : DAEMON_MS));
    if (Date.now() >= until) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** It asks the system, since a probe stops many students' servers. */
async function isListening(port: number): Promise<boolean> {
  if (process.platform === "linux") {
    const tables = await Promise.all(
      ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
    );
    return new RegExp(`:${port.toString(16).padStart(4, "0")} 0+:0000 0A `, "i").test(tables.join(""));
  }
  // A listener is a row with no remote end. The word for its state is translated on Windows.
  const { stdout } = await promisify(execFile)("netstat", ["-an"], { maxBuffer: 2 ** 26, windowsHide: true });
  return new RegExp(`^\\s*tcp.*[.:]${port}\\s+(\\*\\.\\*|0\\.0\\.0\\.0:0|\\[::\\]:0)\\s`, "im").test(stdout);
}

/** Loopback first. Some servers listen only on the address of the machine's own name, or of its network card. */
export function ownAddresses(): string[] {
  const cards = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  const others = cards.filter(({ family }) => family === "IPv4").map(({ address }) => address);
  return [...new Set(["127.0.0.1", "::1", ...(process.platform === "linux" ? ["127.0.1.1"] : []), ...others])];
}
