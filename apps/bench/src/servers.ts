import { execFileSync, execSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const PEERS = fileURLToPath(new URL("../peers/", import.meta.url));
/** `BENCH_COMMAND` names another build's `battleship.cjs`, to compare two versions. */
export const BATTLESHIP =
  process.env.BENCH_COMMAND ?? fileURLToPath(new URL("../../../dist/battleship.cjs", import.meta.url));
/** On the project's own disk: the system's temporary folder may be in memory, where a sync is free. */
const SCRATCH = fileURLToPath(new URL("../../../node_modules/.cache/bench/", import.meta.url));
const [SERVER_CORE, LOAD_CORE] = ["0", "1"];

export interface Server {
  readonly tcpPort: number;
  readonly httpPort: number;
  /** From its start to its `ready` line. */
  readonly startMs: number;
  /** User and system time of all its threads. */
  cpuSeconds(): number;
  peakMemoryBytes(): number;
  /** Of its data folder, if it has one. */
  diskBytes(): number;
  heapBytes(): Promise<number>;
  stop(): Promise<void>;
}

export function installPeers(): void {
  if (existsSync(join(PEERS, "node_modules"))) return;
  execSync("npm ci --prefix . --ignore-scripts", { cwd: PEERS, stdio: ["ignore", 2, 2] });
}

/** Keeps this process, which makes the load, off the servers' core. */
export function pinLoad(): void {
  if (process.platform !== "linux") throw new Error("the benchmark needs Linux, for taskset and /proc");
  execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", LOAD_CORE, `${process.pid}`]);
}

export function scratchFolder(): string {
  mkdirSync(SCRATCH, { recursive: true });
  const folder = mkdtempSync(SCRATCH);
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function node(script: string): string[] {
  const profiling = process.env.BENCH_NODE_FLAGS?.split(" ") ?? [];
  return [process.execPath, ...profiling, "--expose-gc", "--import", join(PEERS, "heap-probe.mjs"), script];
}

/** The real command, on its default settings but for the ports and the folder. */
export function startGateway(flags: readonly string[] = [], data = scratchFolder()): Promise<Server> {
  return start([...node(BATTLESHIP), "gateway", "--tcp-port", "0", "--http-port", "0", "--data", data, ...flags], data);
}

export function startPeer(file: string): Promise<Server> {
  const path = join(PEERS, file);
  return start(file.endsWith(".py") ? ["python3", path] : node(path));
}

async function start(command: readonly string[], data?: string): Promise<Server> {
  const began = performance.now();
  const env = { ...process.env, NODE_ENV: "production" };
  const child = spawn("taskset", ["--cpu-list", SERVER_CORE, ...command], {
    env,
    cwd: scratchFolder(),
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const kill = (): boolean => child.kill("SIGKILL");
  const exited = once(child, "exit");
  process.once("exit", kill);
  const failed = exited.then(() => Promise.reject(new Error(`${command.join(" ")} ended before it was ready`)));
  const [output] = await Promise.race([once(child.stdout ?? child, "data"), failed]);
  child.stdout?.resume();
  const { tcpPort, httpPort } = JSON.parse(String(output).split("\n")[0] ?? "");
  return {
    tcpPort,
    httpPort,
    startMs: performance.now() - began,
    cpuSeconds: () => cpuSecondsOf(child.pid),
    peakMemoryBytes: () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]),
    diskBytes: () => (data ? readdirSync(data).reduce((sum, file) => sum + statSync(join(data, file)).size, 0) : 0),
    async heapBytes() {
      child.send("heap");
      // Colyseus sends messages of its own down this channel.
      for await (const [message] of on(child, "message")) if (typeof message === "number") return message;
      return Number.NaN;
    },
    async stop() {
      child.kill("SIGTERM");
      await exited;
      process.off("exit", kill);
    },
  };
}

/** Fields 14 and 15 of `stat`, in hundredths of a second. They include threads that have ended. */
function cpuSecondsOf(pid: number | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /, "").split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}
