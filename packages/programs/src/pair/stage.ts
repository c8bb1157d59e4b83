import { join } from "node:path";
import { type Cell, type Fleet, type Refusal, type Result, refuse } from "@battleship/core";
import { fillRequest, type RequestForm } from "../dialect/request-form.ts";
import { drawLayout, fleetIn, type Layout } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import { Scratch } from "../process/scratch.ts";
import { type RunningServer, type StartFault, startServer } from "../process/start-server.ts";
import { ServerLine } from "./server-line.ts";

/** A pair that hard-codes one port for both programs was written for two machines. Here they must take turns. */
export function sharesPort({ serverPort, clientPort }: Project): boolean {
  return serverPort !== undefined && serverPort === clientPort;
}

/** A fresh copy of a 10×10 pair's folder, with the board files for one game in it, and its server once that runs. */
export class Stage {
  readonly project: Project;
  readonly layout: Layout;
  readonly scratch: Scratch;
  /** The fleet in the board file. Some servers replace it with one of their own when they start. */
  fleet: Fleet;
  server: (RunningServer & { readonly line: ServerLine }) | undefined;

  constructor(project: Project, layout: Layout, fleet: Fleet) {
    this.project = project;
    this.layout = layout;
    this.fleet = fleet;
    this.scratch = new Scratch(project.folder);
    for (const [name, bytes] of drawLayout(layout, fleet)) this.scratch.write(name, bytes);
  }

  async startServer(): Promise<Refusal<StartFault> | undefined> {
    const {
      server: command,
      serverPort: fixedPort,
      mayChoosePort,
      startMs: timeoutMs = this.project.timeoutMs,
    } = this.project;
    if (!command) return undefined;
    const { board } = this.layout;
    const started = await startServer(this.scratch, {
      command,
      values: { board },
      fixedPort,
      timeoutMs,
      mayChoosePort,
    });
    if (!started.ok) return started;
    this.server = { ...started.value, line: new ServerLine(started.value.port) };
    this.fleet = fleetIn(join(this.scratch.folder, board)) ?? this.fleet;
    return undefined;
  }

  /** Starts the pair's server for a client that may need it, unless they want the same port. */
  async startServerBeside(): Promise<void> {
    if (!sharesPort(this.project)) await this.startServer();
  }

  async stopServer(): Promise<void> {
    await this.server?.program.stop();
    this.server = undefined;
  }

  async send(form: RequestForm, cell: Cell): Promise<Result<string, "gone" | "hung">> {
    if (!this.server) return refuse("gone", "it is not running");
    const { port, line } = this.server;
    return line.call(fillRequest(form, cell, port), this.project.timeoutMs);
  }

  /**
   * Adds the server's last output to a fault. It waits briefly, since a traceback comes after the connection
   * closes.
   */
  async explain(fault: string): Promise<string> {
    await this.server?.program.endsWithin(50);
    return this.server?.program.explain(fault) ?? fault;
  }

  /** Does some work here, and then stops the programs and removes the copy. */
  async use<Value>(work: (stage: Stage) => Promise<Value>): Promise<Value> {
    try {
      return await work(this);
    } finally {
      await this.scratch.close();
    }
  }
}
