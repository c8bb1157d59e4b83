import { makeOpponentBoard } from "@battleship/boards";
import { readOpponentBoard, writeBoard } from "@battleship/boards/files";
import { type Cell, CLASSIC, describeOutcome, isOnBoard, isSameCell, makeBoard, type Outcome } from "@battleship/core";
import { fireAt } from "@battleship/http/raw";
import type { ShapeName } from "@battleship/http/shapes";
import { authorityOf, type Endpoint } from "@battleship/sockets";
import { orRefuse, Refused } from "../exit.ts";
import { say } from "../terminal/text.ts";

interface ClientOptions {
  readonly fire: ShapeName;
  readonly opponentBoard: string;
  readonly timeout: number;
}

const REFUSALS: Record<number, string> = {
  400: "the server could not read the shot",
  404: "that cell is outside the board",
  410: "that cell was already fired on",
};
const OTHER_SHAPES = "If the server wants its shots another way, try --fire.";

export async function runClient(server: Endpoint, cell: Cell, options: ClientOptions): Promise<void> {
  const path = options.opponentBoard;
  const known = orRefuse(readOpponentBoard(path));
  const called = await fireAt({ server, deadlineMs: options.timeout * 1000 }, options.fire, cell, known);
  if (!called.ok) throw new Error(`cannot reach ${authorityOf(server)}: ${called.message}. The shot was not fired.`);

  const reply = called.value;
  switch (reply.kind) {
    case "result": {
      const isLast = record(path, cell, reply.outcome);
      const words = describeOutcome(CLASSIC, reply.outcome);
      say(reply.outcome.result === "sunk" ? `hit, and ${words}` : words);
      if (isLast) say("That was the last of the fleet. You win!");
      return;
    }
    case "refusal": {
      const { status, text, earlier } = reply;
      if (earlier) record(path, cell, earlier);
      const isShort = /^[^<\n]{1,1000}$/.test(text);
      const cause = status !== 410 && isShort ? text : (REFUSALS[status] ?? "the server gave no cause");
      const result = earlier && status === 410 ? ` (${describeOutcome(CLASSIC, earlier)})` : "";
      const mend = [400, 404, 405, 501].includes(status) && isOnBoard(CLASSIC, cell) ? `. ${OTHER_SHAPES}` : "";
      throw new (status >= 500 ? Error : Refused)(`refused with ${status}: ${cause}${result}${mend}`);
    }
    case "silence":
      throw new Error(`the server closed with no reply, so the shot may or may not have landed. ${OTHER_SHAPES}`);
    case "unreadable":
      throw new Error(`the shot was sent, but its reply could not be read: ${reply.cause}.`);
  }
}

/** Reads the file afresh, since a held shot may have waited long. Says whether the fleet is now sunk. */
function record(path: string, cell: Cell, outcome: Outcome): boolean {
  if (!isOnBoard(CLASSIC, cell)) return false;
  const others = orRefuse(readOpponentBoard(path)).shots.filter((shot) => !isSameCell(shot, cell));
  const board = makeBoard(CLASSIC, [...others, { ...cell, ...outcome }]);
  writeBoard(path, makeOpponentBoard(board));
  return board.hitsLeft === 0 && outcome.result !== "miss";
}
