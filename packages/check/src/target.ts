import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Result } from "@battleship/core";
import { freePort, OWN_BOARD_FILE, type RunningProgram, Scratch } from "@battleship/programs";
import { authorityOf, type Endpoint } from "@battleship/sockets";
import { Absent } from "./findings.ts";
import type { CheckOptions } from "./options.ts";

const RETRY_MS = 50;
const SETTLE_MS = 100;

/** The server under test: one that is already running, or fresh copies of it. */
export class Target {
  endpoint: Endpoint;
  readonly #options: CheckOptions;
  #scratch: Scratch | undefined;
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
    this.endpoint = {
      ...address,
      port: await freePort(wanted, "--run starts the server itself, so stop yours first."),
    };
    this.#scratch = new Scratch(".");
    if (board) for (const name of [OWN_BOARD_FILE, basename(board)]) this.#scratch.write(name, readFileSync(board));
    this.#copy = this.#scratch.start(run, { ...this.endpoint, board: OWN_BOARD_FILE });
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
    await this.#scratch?.close();
  }
}
