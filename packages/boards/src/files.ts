import { existsSync, readFileSync, statSync } from "node:fs";
import { accept, type Board, CLASSIC, makeBoard, messageOf, type Result, refuse } from "@battleship/core";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { parseOpponentBoard } from "./opponent-board.ts";
import { type OwnBoard, parseOwnBoard } from "./own-board.ts";

export const OPPONENT_BOARD_FILE = "opponent_board.txt";

/** The same limit as for a request to the gateway, so that the gateway accepts every file that a command accepts. */
export const MAX_BOARD_BYTES = 16 * 1024;

export function readOwnBoard(path: string): Result<OwnBoard> {
  return read(path, parseOwnBoard);
}

/** A missing file counts as an empty board, since there is none before the first shot. */
export function readOpponentBoard(path: string): Result<Board> {
  return existsSync(path) ? read(path, parseOpponentBoard) : accept(makeBoard(CLASSIC));
}

/** The file is synced, and is at every moment wholly the old text or wholly the new. */
export function writeBoard(path: string, text: string): void {
  writeFileAtomic.sync(path, text);
}

function read<Value>(path: string, parse: (text: string) => Result<Value>): Result<Value> {
  let text: string;
  try {
    if (statSync(path).size > MAX_BOARD_BYTES) return refuse("bad-board", `${path}: a board file is at most 16 KiB`);
    text = legacyHookDecode(readFileSync(path));
  } catch (error) {
    const cause = existsSync(path) ? messageOf(error) : "there is no such file; `battleship board` prints a board";
    return refuse("unreadable", `${path}: ${cause}`);
  }
  const parsed = parse(text);
  return parsed.ok ? parsed : refuse(parsed.code, `${path}: ${parsed.message}`);
}
