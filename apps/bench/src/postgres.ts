// A PostgreSQL server of our own, on a free port and temporary data. The system tests use it too.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "@battleship/sockets";
import pg from "pg";

/** It has characters that a URL must escape. */
export const PASSWORD = "p@ss/w0rd-of-the-tests";
const DEBIAN = "/usr/lib/postgresql";

export interface ScratchDatabase {
  readonly name: string;
  readonly url: string;
  /** Its URL by way of another port of this machine. */
  urlThrough(port: number): string;
  sql(text: string, values?: unknown[]): Promise<pg.QueryResultRow[]>;
}

export interface Postgres {
  readonly port: number;
  pid(): number | undefined;
  start(): Promise<void>;
  /** SIGINT is its fast shutdown, and SIGQUIT is as a crash. */
  stop(signal?: NodeJS.Signals): Promise<void>;
  remove(): Promise<void>;
  newDatabase(settings?: string): Promise<ScratchDatabase>;
}

/** Debian keeps the server's programs off the path. */
function program(name: string): string {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return newest ? join(DEBIAN, newest, "bin", name) : name;
}

/** How to start a program in this folder that refuses to run as root. */
export function asOrdinaryUser(folder: string): { cwd: string; uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return { cwd: folder };
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  const [uid, gid] = [idOf("-u"), idOf("-g")];
  chownSync(folder, uid, gid);
  return { cwd: folder, uid, gid };
}

/** `prefix` is a command to start it under, such as `taskset`. */
export async function startPostgres(prefix: readonly string[] = []): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "battleship-postgres-"));
  const options = asOrdinaryUser(folder);
  const port = await freePort();
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  const setUp = "-D data -U ada --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
  execFileSync(program("initdb"), setUp.split(" "), options);
  const urlOf = (name: string, at = port): string =>
    `postgres://ada:${encodeURIComponent(PASSWORD)}@127.0.0.1:${at}/${name}`;
  let server: ChildProcess | undefined;
  let databases = 0;
  const removeFiles = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.once("exit", () => server?.kill("SIGQUIT") && removeFiles());

  function start(): Promise<void> {
    const [command = "", ...args] = [
      ...prefix,
      program("postgres"),
      "-D",
      "data",
      "-p",
      `${port}`,
      "-h",
      "127.0.0.1",
      "-k",
      "",
    ];
    const child = spawn(command, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    server = child;
    return new Promise((resolve, reject) => {
      let log = "";
      child.on("exit", () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
      child.stderr.on("data", (chunk) => {
        log = (log + chunk).slice(-4000);
        if (log.includes("ready to accept connections")) resolve();
      });
    });
  }

  async function stop(signal: NodeJS.Signals = "SIGINT"): Promise<void> {
    if (server?.exitCode === null && server.kill(signal)) await once(server, "exit");
  }

  async function sql(name: string, text: string, values?: unknown[]): Promise<pg.QueryResultRow[]> {
    const client = new pg.Client(urlOf(name));
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }

  await start();
  return {
    port,
    start,
    stop,
    pid: () => server?.pid,
    async remove() {
      await stop("SIGQUIT");
      removeFiles();
    },
    async newDatabase(settings = "") {
      const name = `site${++databases}`;
      await sql("postgres", `CREATE DATABASE ${name} ${settings}`);
      return {
        name,
        url: urlOf(name),
        urlThrough: (at) => urlOf(name, at),
        sql: (text, values) => sql(name, text, values),
      };
    },
  };
}
