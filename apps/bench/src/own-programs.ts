// What a student waits for under `battleship join` and `battleship run`, on the wall clock.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { drawFleet } from "@battleship/boards";
import { takeSeat } from "@battleship/client";
import { allCells, type Cell, CLASSIC, randomFleet } from "@battleship/core";
import { formOf, makeRequest } from "@battleship/http/wire";
import { serveFleet } from "./duels/http.ts";
import type { Sample } from "./meter.ts";
import { median } from "./report.ts";
import { BATTLESHIP, type Server, scratchFolder, startGateway } from "./servers.ts";
import type { Work } from "./works.ts";

const MATCHES = 5;
/** Debian's own Python, since a version manager's script in front of it would take longer than the programs do. */
const PYTHON = "/usr/bin/python3";

interface Started {
  /** Resolves at the next line of its output that matches. */
  says(pattern: RegExp): Promise<RegExpExecArray>;
  stop(): Promise<unknown>;
}

/** The environment is nearly empty, since some variables add a long delay to the start of every Node process. */
function start(command: string, args: readonly string[], cwd: string): Started {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async says(pattern) {
      for (let line = await lines.next(); !line.done; line = await lines.next()) {
        const found = pattern.exec(line.value);
        if (found) return found;
      }
      throw new Error(`${args.join(" ")} ended without saying ${pattern}`);
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of all the times that `measure` gives in several matches on a fresh gateway. */
function inMatches(measure: (gateway: Server) => Promise<number[]>): () => Promise<Sample> {
  return async () => {
    const gateway = await startGateway();
    const times: number[] = [];
    for (let match = 0; match < MATCHES; match++) times.push(...(await measure(gateway)));
    await gateway.stop();
    return { cost: median(times) };
  };
}

/** Fires as a student's client does, on a new connection each time, until the match is over. */
async function timeShots(port: number, path = "/"): Promise<number[]> {
  const times: number[] = [];
  for (const cell of allCells(CLASSIC)) {
    const began = performance.now();
    const socket = connect({ port, host: "127.0.0.1" });
    socket.write(makeRequest({ line: `POST ${path}`, body: formOf(cell) }, "localhost"));
    const reply = await text(socket);
    if (reply.startsWith("HTTP/1.1 409")) break;
    if (!reply.startsWith("HTTP/1.1 200")) throw new Error(`a shot was refused: ${reply}`);
    times.push(performance.now() - began);
  }
  return times;
}

const urlOf = ({ httpPort }: Server): string => `http://127.0.0.1:${httpPort}`;

async function shotsAtGateway(gateway: Server): Promise<number[]> {
  const { url } = await takeSeat(urlOf(gateway), { vs: "random" });
  return timeShots(gateway.httpPort, new URL(url).pathname);
}

/** Each match has a `join` of its own, as a student's would, so no shot goes through code that has warmed up. */
async function shotsThroughJoin(flags: readonly string[], cwd = scratchFolder()): Promise<number[]> {
  const joined = start(process.execPath, [BATTLESHIP, "join", "--vs", "random", ...flags], cwd);
  const [, port] = await joined.says(/port (\d+)/);
  return timeShots(Number(port)).finally(joined.stop);
}

async function shotsWithCopies(gateway: Server): Promise<number[]> {
  const [fleet, cwd] = [randomFleet(CLASSIC, Math.random), scratchFolder()];
  const server = await serveFleet(fleet);
  writeFileSync(join(cwd, "own_board.txt"), drawFleet(fleet));
  const flags = ["--gateway", urlOf(gateway), "--board", "own_board.txt", "--server", `${server.port}`];
  return shotsThroughJoin(flags, cwd).finally(server.close);
}

export const JOIN: Work = {
  title: "A student's shot against a house bot, from connecting to the end of the reply",
  unit: "ms",
  entrants: {
    "straight at the gateway": inMatches(shotsAtGateway),
    "through join": inMatches((gateway) => shotsThroughJoin(["--gateway", urlOf(gateway)])),
    "through join --board --server": inMatches(shotsWithCopies),
    "through join --tcp": inMatches(({ tcpPort }) => shotsThroughJoin(["--tcp", `127.0.0.1:${tcpPort}`])),
  },
};

/** A folder with the system tests' Python server and client in it. */
function pythonPair(): string {
  const folder = scratchFolder();
  for (const name of ["server.py", "client.py"])
    copyFileSync(new URL(`../../cli/test/programs/${name}`, import.meta.url), join(folder, name));
  writeFileSync(join(folder, "own_board.txt"), drawFleet(randomFleet(CLASSIC, Math.random)));
  return folder;
}

async function turnsAlone(): Promise<number[]> {
  const cwd = pythonPair();
  const server = start(PYTHON, ["server.py", "0", "own_board.txt"], cwd);
  const [, port = ""] = await server.says(/port (\d+)/);
  const fire = ({ row, col }: Cell): Promise<unknown> =>
    promisify(execFile)(PYTHON, ["client.py", "127.0.0.1", port, `${col}`, `${row}`], { cwd, env: {} });
  const times: number[] = [];
  for (const cell of allCells(CLASSIC).slice(0, 10)) times.push(await timed(() => fire(cell)));
  await server.stop();
  return times;
}

function startRun(gateway: Server): Started {
  const programs = [
    "--server",
    `${PYTHON} server.py {port} {board}`,
    "--client",
    `${PYTHON} client.py {host} {port} {x} {y}`,
  ];
  const args = [BATTLESHIP, "run", "--gateway", urlOf(gateway), "--vs", "random", ...programs];
  return start(process.execPath, args, pythonPair());
}

async function turnsUnderRun(gateway: Server): Promise<number[]> {
  const running = startRun(gateway);
  await running.says(/ faces /);
  const times: number[] = [];
  // No match is over in fewer than 17 turns.
  while (times.length < 16) times.push(await timed(() => running.says(/^You fire/)));
  await running.stop();
  return times;
}

async function startOfRun(gateway: Server): Promise<number[]> {
  const running = startRun(gateway);
  return [await timed(() => running.says(/ faces /)).finally(running.stop)];
}

export const RUN: Work = {
  title: "A Python server and client, whose client is started once a turn",
  unit: "ms",
  entrants: {
    "a turn, with the programs alone": inMatches(turnsAlone),
    "a turn under run": inMatches(turnsUnderRun),
    "from the command to the first turn, learning included": inMatches(startOfRun),
  },
};
