import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { makeOpponentBoard } from "@battleship/boards";
import { readOpponentBoard, writeBoard } from "@battleship/boards/files";
import { type Board, CLASSIC, earlierShot, isSameCell, makeBoard, type Shot } from "@battleship/core";
import { orRefuse } from "./exit.ts";
import { warn } from "./terminal/text.ts";

const GAME_LINE = /^# Game (\w+)\r?$/m;
const OVER = "over";

/**
 * Marks a result in `battleship client`'s opponent board, and says whether the fleet is now sunk. The protocol has no
 * start or end, so the file begins afresh on any sign that the last game is over. `game` is the server's name for this
 * game, if it gave one. `isRepeat` is for a result that came with a 410.
 */
export function recordResult(path: string, shot: Shot, game: string | undefined, isRepeat: boolean): boolean {
  // The file is read again, since it may have changed while the shot waited for its turn.
  const known = orRefuse(readOpponentBoard(path));
  const cannotFollow = !isRepeat && (known.hitsLeft <= 0 || earlierShot(known, shot) !== undefined);
  const isNewGame = known.shots.length > 0 && (cannotFollow || gameIn(path) !== game);
  if (isNewGame) {
    copyFileSync(path, `${path}.old`);
    warn(`this is a new game, so ${path} starts afresh; the last one is in ${path}.old`);
  }
  const board = makeBoard(CLASSIC, [
    ...(isNewGame ? [] : known.shots.filter((other) => !isSameCell(other, shot))),
    shot,
  ]);
  write(path, board, game);
  return board.hitsLeft === 0 && shot.result !== "miss";
}

/** Notes that the server has said that the match is over. */
export function recordEnd(path: string): void {
  const known = orRefuse(readOpponentBoard(path));
  if (known.shots.length > 0) write(path, known, OVER);
}

function gameIn(path: string): string | undefined {
  return existsSync(path) ? GAME_LINE.exec(readFileSync(path, "utf8"))?.[1] : undefined;
}

function write(path: string, board: Board, game: string | undefined): void {
  writeBoard(path, makeOpponentBoard(board) + (game ? `# Game ${game}\n` : ""));
}
