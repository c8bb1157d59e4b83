import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type RunningProgram, reach, Scratch, startServer } from "@battleship/programs";
import { CannotCheck } from "../findings.ts";
import type { CheckOptions } from "../options.ts";

const SETTLE_MS = 100;

/** The CSE 132 server under test: one that is already running, or fresh copies of it. */
export class TestedServer {
  /** Missing for a server that was started by hand. */
  copy: RunningProgram | undefined;
  readonly #options: CheckOptions;
  #port: number;
  #fixedPort: number | undefined;
  #scratch: Scratch | undefined;
  #wasReached = false;

  constructor(options: CheckOptions) {
    this.#options = options;
    this.#port = options.address?.port ?? 0;
    this.#fixedPort = options.project?.serverPort;
  }

  get canRestart(): boolean {
    return this.#options.project !== undefined;
  }

  /** Starts a fresh copy. A server that was started by hand only gets a moment to notice that its clients have gone. */
  async restart(): Promise<void> {
    const { project, waitMs } = this.#options;
    if (!project) return sleep(this.#wasReached ? SETTLE_MS : 0);
    await this.stop();
    this.#scratch = new Scratch(project.folder);
    const { tcpServer: command = "", mayChoosePort } = project;
    const started = await startServer(this.#scratch, {
      command,
      fixedPort: this.#fixedPort,
      timeoutMs: waitMs,
      mayChoosePort,
    });
    if (!started.ok) throw new CannotCheck(started.code, started.message);
    const { program, port, choseItsPort } = started.value;
    this.copy = program;
    this.#port = port;
    if (choseItsPort) this.#fixedPort = port;
  }

  async connect(): Promise<Socket> {
    const { project, address, timeoutMs } = this.#options;
    const reached = await reach(this.#port, timeoutMs, project || !address ? undefined : [address.host]);
    this.#wasReached ||= reached.ok;
    if (reached.ok) return reached.value;
    const fault = `The server was not checked: ${reached.message}.`;
    throw new CannotCheck("unreachable", this.copy?.explain(fault) ?? fault);
  }

  async stop(): Promise<void> {
    await this.#scratch?.close();
  }
}
