import {
  allCells,
  type Board,
  type Cell,
  CLASSIC,
  checkTarget,
  type Fleet,
  landShot,
  makeBoard,
  type Shot,
  shipAt,
  shipCells,
} from "@battleship/core";
import { exchange, replyOf } from "@battleship/http/raw";
import {
  formOf,
  makeRequest,
  makeResult,
  type PlainRequest,
  type Reply,
  type ShapeName,
  shapeShot,
  splitMessage,
} from "@battleship/http/wire";
import { authorityOf } from "@battleship/sockets";
import type { Evidence } from "../findings.ts";
import type { Target } from "../target.ts";
import { framingFault } from "./framing.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import { transcribe } from "./transcript.ts";

/** The gateway's shapes, and the protocol's own example, which has no body. */
export type Form = ShapeName | "query";

export interface Exchange {
  readonly status: number | undefined;
  readonly body: string;
  readonly reply: Reply;
  readonly text: string;
  against(problem: string, expected: string, cause?: string): Evidence;
}

const NO_CELL: Cell = { row: -1, col: -1 };
const MAX_PAGE_BYTES = 1024 * 1024;

/** Fires at a server whose fleet it knows, and keeps its own board to compare with. */
export class Shooter {
  board: Board = makeBoard(CLASSIC);
  form: Form = "both";
  isXTheRow = false;
  /** How many have reached the server. */
  requests = 0;
  readonly fleet: Fleet;
  readonly #target: Target;
  readonly #findings: ServerFindings;
  readonly #timeoutMs: number;

  constructor(target: Target, fleet: Fleet, findings: ServerFindings, timeoutMs: number) {
    this.#target = target;
    this.fleet = fleet;
    this.#findings = findings;
    this.#timeoutMs = timeoutMs;
  }

  isShip(cell: Cell): boolean {
    return shipAt(CLASSIC, this.fleet, cell) !== undefined;
  }

  /** Open water whichever way x runs. */
  water(): Cell {
    const isOpenWater = (cell: Cell): boolean => !this.isShip(cell) && !checkTarget(this.board, cell);
    return allCells(CLASSIC).find((cell) => isOpenWater(cell) && isOpenWater(mirror(cell))) ?? { row: 0, col: 0 };
  }

  shipCellsLeft(): Cell[] {
    return [...this.fleet.keys()]
      .flatMap((ship) => shipCells(CLASSIC, this.fleet, ship))
      .filter((cell) => !checkTarget(this.board, cell));
  }

  requestFor(cell: Cell, form = this.form): PlainRequest {
    const asSent = this.isXTheRow ? mirror(cell) : cell;
    return form === "query" ? { line: `POST /?${formOf(asSent)}`, body: "" } : shapeShot(form, asSent);
  }

  /** `cell` is the one that the request fires at, if it does. */
  async send(request: PlainRequest, cell = NO_CELL): Promise<Exchange> {
    const deadlineMs = this.#timeoutMs;
    // Any reply that has begun is understood well enough to stop waiting at its declared end.
    const collected = await this.#target.reach((server) =>
      exchange({ server, deadlineMs }, request, (text) => text.includes("\n"), MAX_PAGE_BYTES),
    );
    this.requests++;
    const { text } = collected;
    const { startLine, body } = splitMessage(text);
    const status = /^HTTP\/\S+ +(\d{3})/.exec(startLine)?.[1];
    const sent = transcribe(makeRequest(request, authorityOf(this.#target.endpoint)));
    const silence =
      collected.end === "deadline"
        ? "no reply came in time: a missing flush, or a read that waits for the close"
        : "it closed with no reply, as an uncaught exception does";
    const against = (problem: string, expected: string, cause?: string): Evidence => ({
      problem,
      sent,
      expected,
      came: transcribe(text),
      cause: text ? cause : silence,
    });
    return {
      status: status ? Number(status) : undefined,
      body,
      text,
      reply: replyOf(collected, { cell, hitsLeft: this.board.hitsLeft }, deadlineMs),
      against,
    };
  }

  /** Fires at an open cell and judges the reply. */
  async fire(cell: Cell): Promise<void> {
    const answer = await this.send(this.requestFor(cell), cell);
    this.judge(answer, landShot(this.board, this.fleet, cell));
  }

  judge({ reply, status, body, text, against }: Exchange, shot: Shot): void {
    const isLast = this.board.hitsLeft === 0;
    const findings = this.#findings;
    const expected = `200, with the body ${makeResult(shot)}`;
    const kind = shot.result === "miss" ? "miss" : "hit";
    // A fault that only the last hit shows is that case's.
    const judge = (name: ServerCase, problem: string | false | undefined, cause?: string): void =>
      findings.judge(
        isLast && !findings.hasFailed(name) ? "last-hit" : name,
        problem ? against(problem, expected, cause) : false,
      );

    if (isLast) findings.judge("last-hit");
    if (reply.kind !== "result") {
      const problem =
        reply.kind === "unreadable"
          ? `the reply cannot be read: ${reply.cause}`
          : `a legal shot got ${status ?? "no reply"}`;
      judge(
        kind,
        problem,
        status === 410 ? "the board was not fresh: start the server again with an unplayed one" : undefined,
      );
      return;
    }
    const { outcome } = reply;
    const isSpelled = status === 200 && body.trim() === makeResult({ row: 0, col: 0, ...outcome });
    judge("reply-http", framingFault(text, "reply"));
    judge("reply-format", !isSpelled && "the result is not the body, spelled as the protocol has it");
    if (isSpelled && body !== body.trim()) {
      findings.note(
        "reply-format",
        against("white space surrounds the body, which some clients cannot read", expected),
      );
    }

    const isHitWrong = (outcome.result === "miss") !== (shot.result === "miss");
    judge(
      kind,
      isHitWrong && `a ${kind} was told as the opposite`,
      "the server was not started with the board given to --board",
    );
    const isSinkWrong = outcome.ship !== shot.ship || outcome.result !== shot.result;
    if (isHitWrong || (!isSinkWrong && shot.result !== "sunk")) return;
    const problem =
      shot.result === "sunk"
        ? "this shot sank a ship, and the reply does not name that ship"
        : "a sink was told while the ship is afloat";
    judge("sink", isSinkWrong && problem, "hits are not counted for each ship: C 5, B 4, R 3, S 3, D 2");
  }
}

export function mirror({ row, col }: Cell): Cell {
  return { row: col, col: row };
}
