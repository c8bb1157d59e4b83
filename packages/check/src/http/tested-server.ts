import { join } from "node:path";
import { readOwnBoard } from "@battleship/boards/files";
import type { Fleet } from "@battleship/core";
import { splitMessage } from "@battleship/http/wire";
import { fillRequest, type Project, ServerLine, Stage, statusOf } from "@battleship/programs";
import { CannotCheck, type Evidence } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { transcribe } from "./transcript.ts";

/** The fleet that a server is given by default. It has ships across and down, on all four edges, and two that touch. */
const USUAL_FLEET: Fleet = [
  { row: 0, col: 5, vertical: false },
  { row: 1, col: 0, vertical: true },
  { row: 9, col: 2, vertical: false },
  { row: 3, col: 7, vertical: true },
  { row: 4, col: 8, vertical: true },
];

const SILENCES = {
  closed: "it closed with no reply, as an uncaught exception does",
  hung: "no reply came in time: a missing flush, or a read that waits for the close",
  gone: "the server had stopped",
};

const EXCEPTION = /(Error|Exception)\b.*(\n.*)?$/;

/** One request, and what came of it. */
export interface Exchange {
  readonly text: string;
  readonly status: number | undefined;
  readonly body: string;
  /** Why nothing came, if nothing did. */
  readonly silence: keyof typeof SILENCES | undefined;
  /** What the server printed, if it may explain a fault. */
  readonly output: string | undefined;
  against(problem: string, expected: string, cause?: string): Evidence;
}

/** Whether the server had stopped or let the request wait, so that more requests would be of no use. */
export function isDown({ silence }: Exchange): boolean {
  return silence === "gone" || silence === "hung";
}

/** The 10×10 server under test: one that is already running, or fresh copies of it. */
export class TestedServer {
  /** Missing for a server that was started by hand. */
  project: Project | undefined;
  stage: Stage | undefined;
  port: number;
  /** The fleet that it is given. A server may deal another. */
  readonly dealt: Fleet;
  /** Whether the copy that is running has let a request wait until the time limit. */
  hasHung = false;
  readonly #options: CheckOptions;
  #line: ServerLine;
  #wasReached = false;

  constructor(options: CheckOptions) {
    this.#options = options;
    this.project = options.project;
    this.dealt = fleetToDeal(options);
    this.port = options.address?.port ?? 0;
    this.#line = new ServerLine(this.port, options.address?.host);
  }

  get fleet(): Fleet {
    return this.stage?.fleet ?? this.dealt;
  }

  get boardPath(): string {
    return this.stage ? join(this.stage.scratch.folder, this.stage.layout.board) : (this.#options.board ?? "");
  }

  /** Starts a fresh copy of the server. It does nothing if the user started the server by hand. */
  async restart(layout = this.stage?.layout): Promise<void> {
    if (!this.project || !layout) return;
    await this.stop();
    this.stage = new Stage(this.project, layout, this.dealt);
    const unstarted = await this.stage.startServer();
    const { server } = this.stage;
    if (unstarted || !server)
      throw new CannotCheck(unstarted?.code ?? "unready", unstarted?.message ?? "There is no server.");
    this.hasHung = false;
    this.port = server.port;
    this.#line = server.line;
    if (server.choseItsPort) this.project = { ...this.project, serverPort: server.port };
  }

  /** Sends a request, first filling in the server's port if the request has a placeholder for it. */
  async send(bytes: string): Promise<Exchange> {
    const request = fillRequest(bytes, { row: 0, col: 0 }, this.port);
    const program = this.stage?.server?.program;
    const printed = program?.output.both;
    const reply = await this.#line.call(request, this.#options.timeoutMs);
    if (!reply.ok && reply.code === "gone" && !this.#wasReached) {
      const fault = `The server was not checked: ${reply.message}.`;
      throw this.stage
        ? new CannotCheck("ended", await this.stage.explain(fault))
        : new CannotCheck("unreachable", fault);
    }
    this.#wasReached = true;
    const text = reply.ok ? reply.value : "";
    const silence = reply.ok ? (text === "" ? "closed" : undefined) : reply.code;
    this.hasHung ||= silence === "hung";
    const timedOut = (silence !== "gone" && this.#line.wasCutShort && !program?.isAsleep) || undefined;
    const body = splitMessage(text).body;
    // A traceback may come a moment after the close.
    if (silence) await program?.endsWithin(50);
    const isNews = program?.output.both !== printed && (silence || EXCEPTION.test(program?.lastLines ?? ""));
    const output = (isNews || silence === "gone") && program?.lastLines ? program.lastLines : undefined;
    return {
      text,
      status: statusOf(text),
      body,
      silence,
      output,
      against: (problem, expected, cause) => ({
        problem,
        sent: transcribe(request),
        expected,
        came: transcribe(text),
        cause: silence ? SILENCES[silence] : cause,
        output,
        timedOut,
      }),
    };
  }

  async stop(): Promise<void> {
    await this.stage?.scratch.close();
  }
}

function fleetToDeal({ board, project }: CheckOptions): Fleet {
  if (!board && project) return USUAL_FLEET;
  if (!board)
    throw new CannotCheck("unready", "http-server needs --board FILE: the fleet that the server was started with");
  const own = readOwnBoard(board);
  if (own.ok && own.value.board.shots.length === 0) return own.value.fleet;
  // We write a fresh board for each start, so a file that has been played on still serves for its name and layout.
  if (project && (own.ok || own.code !== "unreadable")) return USUAL_FLEET;
  throw new CannotCheck(
    "unready",
    own.ok ? `${board} has been played on; start the server with a fresh board` : own.message,
  );
}
