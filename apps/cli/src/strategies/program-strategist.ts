import type { Board, Cell } from "@battleship/core";
import { Refused } from "../exit.ts";
import { warn } from "../terminal/text.ts";
import { Conversation, describeSilence, type Heard, type LineReader } from "./conversation.ts";
import {
  type Chooser,
  type Hosting,
  openCellOf,
  plainRules,
  plainShot,
  type Strategist,
  StrategyFault,
} from "./strategist.ts";

/** After we close its input, a program has this long to print an answer that was stuck in its buffer. */
const RELEASE_MS = 1000;
const ANSWER_FORM =
  'An answer is a line of JSON such as {"row": 3, "col": 4}, with those two keys in double quotes and no prompt before it, flushed at once';

/** An answer is a line that is a JSON object with a `row` or a `col`. Any other line is the author's debugging. */
const readLine: LineReader<string> = (line) => {
  try {
    const { row, col } = JSON.parse(line.trim());
    if (row !== undefined || col !== undefined) return { answer: line.trim(), shown: "" };
  } catch {
    // It is not JSON.
  }
  return { shown: `${line}\n` };
};

interface Run {
  readonly program: Conversation<string>;
  hasAnswered: boolean;
}

/** Runs `exec:COMMAND`. Its process lasts from game to game, and is started again if it exits or fails. */
export class ProgramStrategist implements Strategist {
  readonly longestMs: number;
  readonly #command: string;
  readonly #hosting: Hosting;
  #run: Run | undefined;
  #games = 0;
  /** Whether the program has been found to answer only once its input has ended. */
  #needsEndOfInput = false;

  constructor(command: string, hosting: Hosting) {
    this.#command = command;
    this.#hosting = hosting;
    this.longestMs = hosting.startMs + hosting.moveMs + RELEASE_MS;
  }

  async newGame(seed: number): Promise<Chooser> {
    const game = ++this.#games;
    const { program } = this.#run?.program.isReady ? this.#run : this.#start(seed);
    // This way a mistyped command is refused before it has lost a match.
    if (game === 1) await program.settle(this.#hosting.startMs);
    if (game === 1 && program.status) {
      const words = program.lastLine ? `: ${program.lastLine}` : "";
      throw new Refused(`exec:${this.#command} cannot be started, and ended with status ${program.status}${words}`);
    }
    return async (board) => {
      try {
        return await this.#choose(board, seed);
      } catch (error) {
        // A match can end while the program thinks, and the next one may then have a process of its own.
        if (game === this.#games) this.stop();
        throw error;
      }
    };
  }

  stop(): void {
    this.#run?.program.kill();
    this.#run = undefined;
  }

  /** A program that is restarted in the middle of a game gets another seed, or it would repeat its random numbers. */
  #start(seed: number, shots = 0): Run {
    this.stop();
    const command = this.#command.replaceAll("{seed}", `${(seed + shots) % 2 ** 31}`);
    this.#run = { program: new Conversation(command, readLine, this.#hosting.output), hasAnswered: false };
    return this.#run;
  }

  async #choose(board: Board, seed: number): Promise<Cell> {
    const { moveMs, startMs } = this.#hosting;
    const run = this.#run ?? this.#start(seed, board.shots.length);
    const { program, hasAnswered } = run;
    const limitMs = hasAnswered || board.shots.length > 0 ? moveMs : startMs + moveMs;
    program.tell({ rules: plainRules(board.rules), marks: Array.from(board.marks), shots: board.shots.map(plainShot) });
    if (this.#needsEndOfInput) program.endInput();
    let heard = await program.hear(limitMs);
    const { lastLine, status } = program;
    if (heard === "late" && !hasAnswered && board.shots.length === 0) heard = await this.#release(program);
    const isCurrent = run === this.#run;
    if (heard === "ended" && hasAnswered && program.status === 0 && isCurrent) {
      // The program exits after each answer. That is allowed, since each question holds the whole board.
      this.stop();
      return this.#choose(board, seed);
    }
    if (typeof heard === "string") {
      const words = lastLine ? `. Its last line was: ${lastLine}` : "";
      const advice = hasAnswered || status ? "" : `. ${ANSWER_FORM}`;
      throw new StrategyFault(`${describeSilence(heard, program, limitMs)}${advice}${words}`);
    }
    run.hasAnswered = true;
    if (this.#needsEndOfInput && isCurrent) this.stop();
    return openCellOf(board, JSON.parse(heard.answer), heard.answer);
  }

  /** A program that does not flush, or that reads all of its input, answers only when that input ends. */
  async #release(program: Conversation<string>): Promise<Heard<string>> {
    if (this.#needsEndOfInput) return "late";
    program.endInput();
    const heard = await program.hear(RELEASE_MS);
    if (typeof heard === "string") return "late";
    this.#needsEndOfInput = true;
    warn(
      `exec:${this.#command} answered only when its input ended, so it is started anew for each shot. ` +
        "It will be much quicker if it reads one line at a time and flushes each answer.",
    );
    return heard;
  }
}
