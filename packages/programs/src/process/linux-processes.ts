// Reads what Linux shows of running processes in /proc. On other systems these functions find nothing.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** How long a process's group is remembered. After a longer gap, its number could belong to a new process. */
const CENSUS_MS = 1000;
let census = { at: 0, groups: new Map<string, number>() };

export function allProcesses(): string[] {
  return process.platform === "linux" ? namesIn("/proc").filter((name) => /^\d+$/.test(name)) : [];
}

/** Empty if the process has gone, or is another user's. */
export function procFile(path: string): string {
  return unlessGone(() => readFileSync(`/proc/${path}`, "latin1"), "");
}

/** The inodes of the sockets that a process group has open. */
export function socketsOf(group: number): Set<string> {
  const links = membersOf(group).flatMap((pid) =>
    namesIn(`/proc/${pid}/fd`).map((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`), "")),
  );
  return new Set(links.flatMap((link) => /^socket:\[(\d+)\]$/.exec(link)?.[1] ?? []));
}

/** Whether every thread of the group is asleep, and none is running or waiting for a core or a disk. */
export function isAsleep(group: number): boolean {
  const members = membersOf(group);
  const isResting = (pid: string): boolean =>
    namesIn(`/proc/${pid}/task`).every((thread) => /[SZ]/.test(statOf(`${pid}/task/${thread}`).state ?? ""));
  return members.length > 0 && members.every(isResting);
}

/** This is called many times a second while a server starts, so each process's group is remembered between calls. */
function membersOf(group: number): string[] {
  const known = Date.now() - census.at < CENSUS_MS ? census.groups : undefined;
  const groups = new Map(allProcesses().map((pid) => [pid, known?.get(pid) ?? statOf(pid).group]));
  census = { at: Date.now(), groups };
  return [...groups].flatMap(([pid, own]) => (own === group ? [pid] : []));
}

function statOf(path: string): { state: string | undefined; group: number } {
  const stat = procFile(`${path}/stat`);
  // The command's name comes before these, in brackets, and may hold any character.
  const [state, , group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state, group: Number(group) };
}

function namesIn(folder: string): string[] {
  return unlessGone(() => readdirSync(folder), []);
}

function unlessGone<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}
