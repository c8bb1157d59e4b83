import {
  type Board,
  type Cell,
  CLASSIC,
  describeOutcome,
  type Fleet,
  landShot,
  makeBoard,
  type Outcome,
  type Result,
  type Rules,
  type Shot,
  shipAt,
} from "@battleship/core";
import { isSameHit, isSameSink } from "../dialect/reply-table.ts";
import { transposed } from "../dialect/request-form.ts";

/** Best first. */
const SERVER_VERDICTS = ["agrees", "differs", "failed"] as const;
export type ServerVerdict = (typeof SERVER_VERDICTS)[number];

export function worseOf(a: ServerVerdict, b: ServerVerdict): ServerVerdict {
  return SERVER_VERDICTS.indexOf(a) > SERVER_VERDICTS.indexOf(b) ? a : b;
}

/** What a server answered to a copy of a shot. After `gone`, it is sent no more copies. */
export type Heard = Result<Outcome, "gone" | "refused" | "unreadable">;

export interface CopyOptions {
  readonly fleet: Fleet;
  /** Sends one shot to the server. `before` is the board without it. */
  deliver(cell: Cell, before: Board): Promise<Heard>;
  /** Told of each of the first few wrong answers. */
  onFault(sentence: string, isSink: boolean): unknown;
  /** Told once, if the wrong answers would all be right with rows and columns exchanged. */
  onSwapped?(): void;
}

const FAULTS_TOLD = 3;

/**
 * Sends a player's own server a copy of each shot at their fleet, and compares its answers with the truth. The referee
 * holds the fleet, so play never waits for a copy and no answer changes a result.
 */
export class ShotCopies {
  readonly tally = { right: 0, wrong: 0, unanswered: 0, wrongSinks: 0 };
  readonly #copying: CopyOptions;
  readonly #board = makeBoard(CLASSIC);
  #queue: Promise<void> = Promise.resolve();
  #isGone = false;
  #swap: "possible" | "likely" | "ruled-out" = "possible";

  constructor(copying: CopyOptions) {
    this.#copying = copying;
  }

  add(cell: Cell): void {
    this.#queue = this.#queue.then(() => this.#copy(cell));
  }

  /** Resolves when every copy so far has been answered. */
  settled(): Promise<void> {
    return this.#queue;
  }

  /** Only hits and misses count. Many servers get just their sinks wrong, and `tally` counts those separately. */
  get verdict(): ServerVerdict {
    const { right, wrong, unanswered } = this.tally;
    if (this.#isGone || (unanswered > 0 && right + wrong === 0)) return "failed";
    return wrong + unanswered > 0 ? "differs" : "agrees";
  }

  async #copy(cell: Cell): Promise<void> {
    if (this.#isGone || this.#board.hitsLeft === 0) return;
    const { fleet, deliver, onFault } = this.#copying;
    const { tally } = this;
    const heard = await deliver(cell, this.#board);
    const truth = landShot(this.#board, fleet, cell);
    if (!heard.ok) {
      // The last hit often gets a reply of its own, such as "You win", so an unreadable one is forgiven.
      if (heard.code === "unreadable" && this.#board.hitsLeft === 0) return;
      this.#isGone = heard.code === "gone";
      if (++tally.unanswered <= FAULTS_TOLD || this.#isGone)
        await onFault(`Your server gave no result for the shot at ${cell.col} ${cell.row}: ${heard.message}.`, false);
      return;
    }
    const isRight = isSameHit(heard.value, truth);
    tally[isRight ? "right" : "wrong"]++;
    const isWrongSink = isRight && !isSameSink(heard.value, truth) && this.#board.hitsLeft > 0;
    if (isWrongSink ? ++tally.wrongSinks === 1 : !isRight && tally.wrong <= FAULTS_TOLD)
      await onFault(describeWrongAnswer(CLASSIC, heard.value, truth), isWrongSink);
    this.#weighSwap(cell, heard.value, isRight);
  }

  /**
   * Notices a server whose answers would be right with x and y exchanged. One that always says "miss" also fits that
   * for a while, so at least one of the wrong answers must be a hit.
   */
  #weighSwap(cell: Cell, said: Outcome, isRight: boolean): void {
    if (this.#swap === "ruled-out") return;
    const isMirrorHit = shipAt(CLASSIC, this.#copying.fleet, transposed(cell)) !== undefined;
    if (isMirrorHit !== (said.result !== "miss")) this.#swap = "ruled-out";
    else if (isMirrorHit && !isRight) this.#swap = "likely";
    if (this.#swap !== "likely" || this.tally.wrong < 2) return;
    this.#swap = "ruled-out";
    this.#copying.onSwapped?.();
  }
}

export function describeWrongAnswer(rules: Rules, said: Outcome, truth: Shot): string {
  const [wrong, right] = [said, truth].map((outcome) => describeOutcome(rules, outcome));
  return `Your server said "${wrong}" to the shot at ${truth.col} ${truth.row}, where the truth is "${right}".`;
}

/** How the copies went, in a sentence. */
export function describeTally({ right, wrong, unanswered, wrongSinks }: ShotCopies["tally"]): string {
  const faults = [wrong > 0 && `${wrong} wrong`, unanswered > 0 && `${unanswered} with no result`].filter(Boolean);
  const sinks =
    wrongSinks > 0
      ? ` Apart from that, it was wrong about a sink ${wrongSinks === 1 ? "once" : `${wrongSinks} times`}.`
      : "";
  return `Your server's hits and misses: ${[`${right} right`, ...faults].join(", ")}.${sinks}`;
}
