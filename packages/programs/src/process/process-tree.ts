import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { allProcesses, isAsleep, procFile } from "./linux-processes.ts";

/** A shell command and all the processes that it starts. */
export interface ProcessTree {
  readonly child: ChildProcess;
  /** Whether they are all waiting, as for input. Only Linux can tell, so elsewhere this is false. */
  isAsleep(): boolean;
  /** Ends them all. This also happens when our own process exits. */
  kill(): void;
}

const IS_WINDOWS = process.platform === "win32";
/** Every descendant inherits this variable, so it identifies even one that has left its process group. */
const TREE_ID = "PROCESS_TREE_ID";

/**
 * Runs the command in `$1` beside a watchdog. The watchdog reads a pipe whose other end only we hold, so it wakes when
 * we are gone, however we were killed, and then ends the whole process group.
 */
const WATCHED = '( (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-';

const living = new Set<ProcessTree>();
process.on("exit", () => {
  for (const tree of living) tree.kill();
});

export function startTree(command: string, cwd = process.cwd()): ProcessTree {
  const id = randomUUID();
  const env = { ...programEnvironment(), [TREE_ID]: id };
  const older = new Set(allProcesses());
  const child = IS_WINDOWS
    ? spawn(command, { cwd, env, shell: true, windowsHide: true })
    : spawn("/bin/sh", ["-c", WATCHED, "sh", command], { cwd, env, detached: true, stdio: Array(4).fill("pipe") });
  const tree: ProcessTree = {
    child,
    isAsleep: () => child.pid !== undefined && isAsleep(child.pid),
    kill() {
      if (!living.delete(tree)) return;
      killGroup(child);
      killDaemons(id, older);
    },
  };
  living.add(tree);
  return tree;
}

function killGroup({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (!IS_WINDOWS) kill(-pid);
  // Once a process has ended, Windows may give its number to an unrelated one.
  else if (exitCode === null) spawnSync("taskkill", ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true });
}

/** Only Linux can find a process that has left its group. Those that are `older` than the tree need not be read. */
function killDaemons(id: string, older: ReadonlySet<string>): void {
  for (const pid of allProcesses())
    if (!older.has(pid) && procFile(`${pid}/environ`).includes(`${TREE_ID}=${id}\0`)) kill(Number(pid));
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It had already gone.
  }
}

/** Our own settings are left out, since they may hold the admin token or an entry code. */
function programEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(BATTLESHIP_|no_proxy$)/i.test(name));
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, "localhost,127.0.0.1"].filter(Boolean).join();
  return {
    ...Object.fromEntries(inherited),
    // A campus proxy cannot reach this machine's loopback.
    no_proxy: noProxy,
    // Python would keep its output back from a pipe, and lose it when it is stopped.
    PYTHONUNBUFFERED: "1",
    PYTHONDONTWRITEBYTECODE: "1",
  };
}
