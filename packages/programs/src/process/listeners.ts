// Who listens where. It is asked of the system, since a probe stops many students' servers.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { socketsOf } from "./process-group.ts";

export interface Listener {
  readonly port: number;
  /** Whether only this machine can reach it. */
  readonly isLoopback: boolean;
}

/** A row of Linux's table in the state LISTEN: the address, the port and the socket's inode. */
const PROC_ROW = /^ *\d+: (\w+):(\w+) 0+:0000 0A(?: +\S+){5} +(\d+)/gm;
/** Each four bytes are written backward: 127.x.x.x, the same mapped into IPv6, and ::1. */
const PROC_LOOPBACK = /^(0{16}FFFF0000)?\w{6}7F$|^0{25}10{6}$/;
/** A listener is a row with no remote end. The word for its state is translated on Windows. */
const NETSTAT_ROW = /^\s*tcp.*\s(\S+)[.:](\d+)\s+(?:\*\.\*|0\.0\.0\.0:0|\[::\]:0)\s/gim;

export async function allListeners(): Promise<Listener[]> {
  if (process.platform === "linux") return procListeners();
  return [...(await outputOf("netstat", ["-an"])).matchAll(NETSTAT_ROW)].map(([, host = "", port]) => ({
    port: Number(port),
    isLoopback: /^(127\.|\[?::1\]?$)/.test(host),
  }));
}

/** The ports on which a process group listens. Windows has no such groups, and gives none. */
export async function portsOf(group: number): Promise<number[]> {
  if (process.platform === "win32") return [];
  if (process.platform === "linux") {
    const own = socketsOf(group);
    return own.size === 0 ? [] : (await procListeners()).filter(({ inode }) => own.has(inode)).map(({ port }) => port);
  }
  // It exits 1 when it finds nothing.
  const names = await outputOf("lsof", ["-nP", "-a", `-g${group}`, "-iTCP", "-sTCP:LISTEN", "-Fn"]).catch(() => "");
  return [...names.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port));
}

async function procListeners(): Promise<(Listener & { readonly inode: string })[]> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  return [...tables.join("").matchAll(PROC_ROW)].map(([, host = "", port = "", inode = ""]) => ({
    port: Number.parseInt(port, 16),
    isLoopback: PROC_LOOPBACK.test(host),
    inode,
  }));
}

async function outputOf(command: string, args: readonly string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { maxBuffer: 2 ** 26, windowsHide: true })).stdout;
}
