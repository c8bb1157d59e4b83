import { accessSync, constants, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { makeOpponentBoard, makeOwnBoard } from "@battleship/boards";
import { readOwnBoard, writeBoard } from "@battleship/boards/files";
import { CLASSIC, describeOutcome, makeBoard } from "@battleship/core";
import { makePeerServer } from "@battleship/http/peer";
import { listen } from "@battleship/sockets";
import { interrupted, orRefuse, Refused } from "../exit.ts";
import { say, warn } from "../terminal/text.ts";

interface ServerOptions {
  readonly new?: boolean;
  readonly opponentBoard: string;
}

export async function runServer(wantedPort: number, ownPath: string, options: ServerOptions): Promise<void> {
  const opponentPath = options.opponentBoard;
  if (resolve(ownPath) === resolve(opponentPath))
    throw new Refused(`${ownPath} is where the client writes its results; keep your fleet in another file`);
  const saved = orRefuse(readOwnBoard(ownPath));
  accessSync(dirname(realpathSync(ownPath)), constants.W_OK);
  const own = options.new ? { fleet: saved.fleet, board: makeBoard(CLASSIC) } : saved;
  const server = makePeerServer({
    own,
    ownPath,
    opponentPath,
    onError: warn,
    onShot(shot, hitsLeft) {
      say(`Shot at ${shot.col} ${shot.row}: ${describeOutcome(CLASSIC, shot)}`);
      if (hitsLeft === 0) say("Your fleet is sunk. For another game, start again with --new.");
    },
  });
  const stopRequested = interrupted();
  // The files are cleared only once we have the port. If it is busy, an earlier server may still be playing on them.
  const port = await listen(server, wantedPort, undefined, "Choose another port.");
  if (options.new) {
    if (saved.board.shots.length > 0) writeBoard(ownPath, makeOwnBoard(own));
    writeBoard(opponentPath, makeOpponentBoard(makeBoard(CLASSIC)));
  }
  const { length } = own.board.shots;
  say(`Listening on port ${port}${length > 0 ? `, going on after ${length} shots (--new starts again)` : ""}.`);
  say(`Your boards: http://localhost:${port}/own_board.html and http://localhost:${port}/opponent_board.html`);
  await stopRequested;
  server.close();
}
