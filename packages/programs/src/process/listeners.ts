// Finds out which ports are listening by asking the system, since a trial connection crashes many students' servers.
import { execFile } from "node:child_process";
import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { promisify } from "node:util";
import { socketsOf } from "./linux-processes.ts";

export interface Listener {
  readonly port: number;
  /** Whether only this machine can reach it. */
  readonly isLoopback: boolean;
}

/** A row of Linux's table in the state LISTEN: the address, the port and the socket's inode. */
const PROC_ROW = /^ *\d+: (\w+):(\w+) 0+:0000 0A(?: +\S+){5} +(\d+)/;
/** 127.x.x.x, the same mapped into IPv6, and ::1. Linux writes each group of four bytes backward. */
const PROC_LOOPBACK = /^(0{16}FFFF0000)?\w{6}7F$|^0{25}10{6}$/;
/** A listener is recognized by having no remote address, because Windows translates the word LISTENING. */
const NETSTAT_ROW = /^\s*tcp.*\s(\S+)[.:](\d+)\s+(?:\*\.\*|0\.0\.0\.0:0|\[::\]:0)\s/gim;

export async function allListeners(): Promise<Listener[]> {
  if (process.platform === "linux") return [...procListeners()];
  return [...(await outputOf("netstat", ["-an"])).matchAll(NETSTAT_ROW)].map(([, host = "", port]) => ({
    port: Number(port),
    isLoopback: /^(127\.|\[?::1\]?$)/.test(host),
  }));
}

/**
 * The ports on which a process group listens. The search may stop early once it has found `wanted`. Windows has no
 * process groups, so there the list is empty.
 */
export async function portsOf(group: number, wanted: number): Promise<number[]> {
  if (process.platform === "win32") return [];
  if (process.platform === "linux") {
    const own = socketsOf(group);
    const ports: number[] = [];
    for (const { inode, port } of procListeners()) {
      if (own.has(inode)) ports.push(port);
      if (ports.includes(wanted)) break;
    }
    return ports;
  }
  // lsof exits with 1 when it finds nothing.
  const names = await outputOf("lsof", ["-nP", "-a", `-g${group}`, "-iTCP", "-sTCP:LISTEN", "-Fn"]).catch(() => "");
  return [...names.matchAll(/^n.*:(\d+)$/gm)].map(([, port]) => Number(port));
}

/**
 * Linux lists the listeners first, and then searches a large table for all other sockets, which takes milliseconds.
 * So each list is read only up to its first row that is not a listener.
 */
function* procListeners(): Generator<Listener & { readonly inode: string }> {
  for (const path of ["/proc/net/tcp", "/proc/net/tcp6"].filter(isReadable)) {
    for (const line of linesOf(path)) {
      if (line.includes("local_address")) continue;
      const [, host, port = "", inode = ""] = PROC_ROW.exec(line) ?? [];
      if (!host) break;
      yield { port: Number.parseInt(port, 16), isLoopback: PROC_LOOPBACK.test(host), inode };
    }
  }
}

/** A machine without IPv6 has no second list, and some containers hide both. */
function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Reads little more of the file than the lines that are asked for. */
function* linesOf(path: string): Generator<string> {
  const [file, buffer] = [openSync(path, "r"), Buffer.alloc(128)];
  try {
    let unfinished = "";
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      const lines = (unfinished + buffer.toString("latin1", 0, size)).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
  } finally {
    closeSync(file);
  }
}

async function outputOf(command: string, args: readonly string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { maxBuffer: 2 ** 26, windowsHide: true })).stdout;
}
