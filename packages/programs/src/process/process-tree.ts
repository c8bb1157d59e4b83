import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { basename } from "node:path";
import { allProcesses, procFile } from "./process-group.ts";

const IS_WINDOWS = process.platform === "win32";
/** Every descendant inherits this variable, so it finds even one that has left its process group. */
const MARK = "SCRATCH_FOLDER_ID";

/**
 * Runs the command in `$1` beside a watchdog. The watchdog reads a pipe whose other end only we hold, so it wakes when
 * we are gone, however we were killed, and then ends the whole process group.
 */
const WATCHED = '( (read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 3<&-';

/** Starts a shell command so that `killTree` can end all that it starts. */
export function spawnTree(command: string, cwd: string): ChildProcess {
  const env = environmentFor(cwd);
  if (IS_WINDOWS) return spawn(command, { cwd, env, shell: true, windowsHide: true });
  return spawn("/bin/sh", ["-c", WATCHED, "sh", command], { cwd, env, detached: true, stdio: Array(4).fill("pipe") });
}

export function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (!IS_WINDOWS) kill(-pid);
  // Windows gives the number of a process that has ended to the next one.
  else if (exitCode === null) spawnSync("taskkill", ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true });
}

/**
 * Ends whatever was started in this folder and made itself a daemon. Only Linux can find those.
 * `older` are processes from before the first start there, which need not be looked at.
 */
export function killStrays(cwd: string, older: ReadonlySet<string> = new Set()): void {
  const mark = `${MARK}=${basename(cwd)}\0`;
  for (const pid of allProcesses()) if (!older.has(pid) && procFile(`${pid}/environ`).includes(mark)) kill(Number(pid));
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It had already gone.
  }
}

function environmentFor(cwd: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(BATTLESHIP_|no_proxy$)/i.test(name));
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, "localhost,127.0.0.1"].filter(Boolean).join();
  return {
    ...Object.fromEntries(inherited),
    [MARK]: basename(cwd),
    // A campus proxy cannot reach this machine's loopback.
    no_proxy: noProxy,
    // Python would keep its output back from a pipe, and lose it when it is stopped.
    PYTHONUNBUFFERED: "1",
    PYTHONDONTWRITEBYTECODE: "1",
  };
}
