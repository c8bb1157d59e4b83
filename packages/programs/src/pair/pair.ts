import {
  accept,
  type Board,
  type Cell,
  CLASSIC,
  type Fleet,
  type Outcome,
  type Result,
  randomFleet,
  refuse,
} from "@battleship/core";
import { refusalAnswer, serializeAnswer } from "@battleship/http/wire";
import { describeReply, isAnswer, replyFor } from "../dialect/replies.ts";
import { transposed } from "../dialect/request-form.ts";
import type { Project } from "../folder/project.ts";
import type { Dialect, Tell } from "./learn-pair.ts";
import type { ServerLesson } from "./learn-server.ts";
import { explainMisfire, runClient } from "./run-client.ts";
import { describeTally, type Heard, type ServerVerdict, ShotCopies, worseOf } from "./shot-copies.ts";
import { Stage, sharesPort } from "./stage.ts";
import { didCrash } from "./trace-client.ts";

export type ClientVerdict = "understood" | "unsure" | "failed";

/** Null for a program that the folder does not have. */
export interface Verdicts {
  readonly server: ServerVerdict | null;
  readonly client: ClientVerdict | null;
}

/** The pair's part in one match. */
export interface PairGame {
  readonly fleet: Fleet;
  /** Where its server shows the boards. */
  readonly serverPort: number | undefined;
  /** Has the client fire at the cell, and gives what it printed. `shoot` fires for real, and is called just once. */
  fire(cell: Cell, target: Board, shoot: () => Promise<Result<Outcome>>): Promise<string>;
  /** Passes the opponent's shot on to the server. */
  copy(cell: Cell): void;
  /** Waits for the last shot and the last copy, and then stops the programs. */
  finish(): Promise<void>;
}

/** After this many shots in a row that it did not fire, a client is not run again. */
const MOST_MISFIRES = 3;

/** A 10×10 pair whose dialect is known, through any number of matches. Each verdict is the worst so far. */
export class Pair {
  readonly #project: Project;
  readonly #dialect: Dialect;
  readonly #tell: Tell;
  #server: ServerVerdict | null;
  #client: ClientVerdict | null;
  #isServerHung: boolean;
  #neverExits: boolean;
  #misfires = 0;
  #hasCrashed = false;

  constructor(project: Project, dialect: Dialect, tell: Tell) {
    this.#project = project;
    this.#dialect = dialect;
    this.#tell = tell;
    const { server, client } = dialect;
    this.#isServerHung = server?.didHang ?? false;
    this.#neverExits = client?.neverExits ?? false;
    this.#server = !project.server ? null : !server || server.didHang ? "failed" : server.fault ? "differs" : "agrees";
    this.#client = !project.client ? null : !client ? "failed" : client.evidence ? "understood" : "unsure";
  }

  get verdicts(): Verdicts {
    return { server: this.#server, client: this.#client };
  }

  /** Copies the folder afresh with a new fleet in it, and starts the server there. */
  async deal(): Promise<PairGame> {
    const stage = new Stage(this.#project, this.#dialect.layout, randomFleet(CLASSIC, Math.random));
    // If both programs want the same port, the server is started after the match and gets all its shots then.
    const isPutOff = sharesPort(this.#project);
    let copies = isPutOff ? undefined : await this.#startServer(stage);
    const putOff: Cell[] = [];
    let firing = Promise.resolve("");
    return {
      fleet: stage.fleet,
      serverPort: stage.server?.port,
      fire: (cell, target, shoot) => {
        firing = this.#fire(stage, cell, target.hitsLeft === 1, shoot);
        return firing;
      },
      copy: (cell) => (isPutOff ? void putOff.push(cell) : copies?.add(cell)),
      finish: () =>
        stage.use(async () => {
          await firing.catch(() => undefined);
          if (isPutOff) copies = await this.#startServer(stage);
          for (const cell of putOff) copies?.add(cell);
          await copies?.settled();
          if (!copies) return;
          this.#judgeServer(copies.verdict);
          if (copies.verdict !== "agrees" || copies.tally.wrongSinks > 0) this.#tell(describeTally(copies.tally));
        }),
    };
  }

  #judgeServer(verdict: ServerVerdict): void {
    this.#server = worseOf(this.#server ?? verdict, verdict);
  }

  async #startServer(stage: Stage): Promise<ShotCopies | undefined> {
    const lesson = this.#dialect.server;
    if (!lesson) return undefined;
    const unstarted = await stage.startServer();
    if (unstarted) {
      this.#judgeServer("failed");
      this.#tell(`${unstarted.message}\nPlay goes on without it.`);
    }
    // A server that hangs is still started, since its client may need the files that it writes.
    if (unstarted || this.#isServerHung) return undefined;
    let hasShownOutput = false;
    return new ShotCopies({
      fleet: stage.fleet,
      deliver: (cell, before) => this.#deliver(stage, lesson, cell, before),
      onFault: async (sentence, isSink) => {
        this.#tell(isSink || hasShownOutput ? sentence : await stage.explain(sentence));
        hasShownOutput ||= !isSink;
      },
    });
  }

  async #deliver(stage: Stage, { form, isSwapped, read }: ServerLesson, at: Cell, before: Board): Promise<Heard> {
    const cell = isSwapped ? transposed(at) : at;
    const reply = await stage.send(form, cell);
    if (!reply.ok) {
      this.#isServerHung ||= reply.code === "hung";
      return refuse("gone", reply.message);
    }
    const text = reply.value;
    const said = read({ cell, before, text });
    if (said) return accept(said);
    return refuse(isAnswer(text, { result: "sunk" }) ? "unreadable" : "refused", `it answered ${describeReply(text)}`);
  }

  async #fire(stage: Stage, cell: Cell, isLastHit: boolean, shoot: () => Promise<Result<Outcome>>): Promise<string> {
    const client = this.#dialect.client;
    if (!client || this.#misfires >= MOST_MISFIRES) return shoot().then(() => "");
    let landed: Outcome | undefined;
    const run = await runClient(stage, cell, { ...client, neverExits: this.#neverExits }, async () => {
      const fired = await shoot();
      if (!fired.ok) return serializeAnswer(refusalAnswer(refuse("ended", fired.message)));
      landed = fired.value;
      return replyFor(client.replies, cell, landed, isLastHit);
    });
    this.#neverExits ||= run.didHang;
    if (!run.didFire) {
      this.#misfires = run.didHang ? MOST_MISFIRES : this.#misfires + 1;
      const instead = this.#misfires < MOST_MISFIRES ? "That shot is fired" : "From now on the shots are fired";
      this.#tell(`${explainMisfire(run, stage, cell)}\n${instead} without it.`);
      this.#client = "failed";
      return shoot().then(() => "");
    }
    this.#misfires = 0;
    if (landed && didCrash(run.program))
      this.#noteCrash(run.program.explain(`Your client crashed after its shot at ${cell.col} ${cell.row}.`), landed);
    return run.program.output.both;
  }

  #noteCrash(sentences: string, landed: Outcome): void {
    if (!this.#hasCrashed && this.#client === "understood") this.#tell(sentences);
    this.#hasCrashed = true;
    // A client that also crashed in its trial, but only after marking its board, keeps the verdict that it got then.
    if (landed.result !== "sunk" && this.#client === "understood" && !this.#dialect.client?.crashes)
      this.#client = "unsure";
  }
}
