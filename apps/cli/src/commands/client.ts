import { readOpponentBoard } from "@battleship/boards/files";
import { type Cell, CLASSIC, describeOutcome, isOnBoard, type Outcome } from "@battleship/core";
import { fireAt } from "@battleship/http/raw";
import { headerOf, type ShapeName } from "@battleship/http/wire";
import { asGameId, GAME_HEADER } from "@battleship/sessions/game-id";
import { authorityOf, type Endpoint } from "@battleship/sockets";
import { orRefuse, Refused } from "../exit.ts";
import { recordEnd, recordResult } from "../game-record.ts";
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
  const target = orRefuse(readOpponentBoard(path));
  const called = await fireAt({ server, deadlineMs: options.timeout * 1000 }, options.fire, cell, target);
  if (!called.ok) throw new Error(`cannot reach ${authorityOf(server)}: ${called.message}. The shot was not fired.`);

  const reply = called.value;
  const game = asGameId(headerOf(reply, GAME_HEADER.toLowerCase()));
  const record = (outcome: Outcome): boolean =>
    isOnBoard(CLASSIC, cell) && recordResult(path, { ...cell, ...outcome }, game, reply.kind === "refusal");
  switch (reply.kind) {
    case "result": {
      const isLast = record(reply.outcome);
      const words = describeOutcome(CLASSIC, reply.outcome);
      say(reply.outcome.result === "sunk" ? `hit, and ${words}` : words);
      if (isLast) say("That was the last of the fleet. You win!");
      return;
    }
    case "refusal": {
      const { status, text, earlier } = reply;
      if (earlier) record(earlier);
      if (headerOf(reply, "error-code") === "ended") recordEnd(path);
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
