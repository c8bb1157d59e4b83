import { copyFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "@battleship/core";
import { authorityOf, type Endpoint, listen } from "@battleship/sockets";
import { Absent } from "./findings.ts";
import type { CheckOptions } from "./options.ts";
import { RunningProgram } from "./running-program.ts";

const RETRY_MS = 50;
const SETTLE_MS = 100;
const BOARD_FILE = "own_board.txt";

/** The server under test: one that is already running, or fresh copies of it. */
export class Target {
  endpoint: Endpoint;
  readonly #options: CheckOptions;
  #copy: RunningProgram | undefined;
  #isStarting = false;
  #wasReached = false;

  constructor(options: CheckOptions) {
    this.#options = options;
    this.endpoint = options.address;
  }

  get canRestart(): boolean {
    return this.#options.run !== undefined;
  }

  get lastWords(): string {
    return this.#copy?.lastWords ?? "";
  }

  /** Without `--run`, it gives the one server a moment to notice that its last clients have gone. */
  async restart(): Promise<void> {
    const { run, address, board } = this.#options;
    if (run === undefined) return sleep(this.#wasReached ? SETTLE_MS : 0);
    // A program that does not set SO_REUSEADDR cannot have the same port twice in a minute.
    const wanted = run.includes("{port}") ? 0 : address.port;
    await this.stop();
    this.endpoint = { ...address, port: await freePort(wanted) };
    this.#copy = new RunningProgram();
    for (const name of board ? [BOARD_FILE, basename(board)] : []) {
      rmSync(join(this.#copy.folder, name), { force: true });
      copyFileSync(board ?? "", join(this.#copy.folder, name));
    }
    this.#copy.start(run, { ...this.endpoint, board: BOARD_FILE });
    this.#isStarting = true;
  }

  /** Makes a real connection, waiting for a fresh copy to listen. A probe would kill some servers. */
  async reach<Value>(connect: (endpoint: Endpoint) => Promise<Result<Value>>): Promise<Value> {
    const until = Date.now() + this.#options.waitMs;
    while (true) {
      const reached = await connect(this.endpoint);
      if (!reached.ok && this.#isStarting && Date.now() < until && !this.#copy?.hasFailed) {
        await sleep(RETRY_MS);
        continue;
      }
      this.#isStarting = false;
      this.#wasReached ||= reached.ok;
      if (reached.ok) return reached.value;
      throw new Absent(`cannot reach ${authorityOf(this.endpoint)}: ${reached.message}. ${this.lastWords}`.trim());
    }
  }

  async stop(): Promise<void> {
    await this.#copy?.stop();
  }
}

/** Binding shows that the port is free without connecting to whatever has it. */
async function freePort(wanted: number): Promise<number> {
  const server = createServer();
  const port = await listen(server, wanted, undefined, "--run starts the server itself, so stop yours first.");
  await new Promise((resolve) => server.close(resolve));
  return port;
}
