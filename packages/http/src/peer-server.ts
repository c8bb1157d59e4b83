import type { Server } from "node:http";
import { makeOwnBoard, type OwnBoard } from "@battleship/boards";
import { readOpponentBoard, writeBoard } from "@battleship/boards/files";
import { checkTarget, counted, earlierShot, landShot, makeBoard, messageOf, refuse, type Shot } from "@battleship/core";
import { FairQueue, Site } from "@battleship/sockets";
import { boardAnswer } from "./pages/board-page.tsx";
import { boardPages } from "./serving/pages.ts";
import { answerRefusal, type Deny, explainErrors, readBody, refuseTheRest, shotOf } from "./serving/requests.ts";
import { sendAnswer } from "./serving/send.ts";
import { makeApp, makeHttpServer } from "./serving/server.ts";
import { FOREIGN_PAGE, refusalAnswer, resultAnswer } from "./wire/answer.ts";

export interface PeerOptions {
  readonly own: OwnBoard;
  readonly ownPath: string;
  /** The client writes this file; the server only shows it. */
  readonly opponentPath: string;
  onShot(shot: Shot, hitsLeft: number): void;
  onError(message: string): void;
}

const REQUEST_MS = 10_000;
/** A person may think for minutes between two shots on one connection. */
const IDLE_MS = 600_000;
const HINT = "`battleship check http-client` shows what a client sends.";

/** The 10×10 protocol's own server: one fleet, no referee. A shot is in the board file before it is answered. */
export function makePeerServer({ own, ownPath, opponentPath, onShot, onError }: PeerOptions): Server {
  const { fleet } = own;
  let { board } = own;
  const site = new Site();
  const deny: Deny = (request, response, refusal) => sendAnswer(response, answerRefusal(request, refusal));
  const app = makeApp();

  app.post("/", readBody, (request, response) => {
    const cell = site.isFromForeignPage(request) ? FOREIGN_PAGE : shotOf(request);
    if (!cell.ok) return deny(request, response, cell);
    const refusal = checkTarget(board, cell.value);
    if (refusal) return sendAnswer(response, refusalAnswer(refusal, earlierShot(board, cell.value)));
    // The shot lands on a copy of the board, so that a failed write leaves the shot unfired.
    const next = makeBoard(board.rules, board.shots);
    const shot = landShot(next, fleet, cell.value);
    writeBoard(ownPath, makeOwnBoard({ fleet, board: next }));
    board = next;
    sendAnswer(response, resultAnswer(shot));
    onShot(shot, board.hitsLeft);
  });

  const showBoard = boardPages(deny, (page, request, response) => {
    const isOwner = site.isLocal(request);
    if (!isOwner && page.side === "own") {
      return deny(request, response, refuse("forbidden", "the fleet is shown only on its own machine, at localhost"));
    }
    const read = readOpponentBoard(opponentPath);
    const opponent = read.ok ? read.value : makeBoard(board.rules);
    const trouble = read.ok || !isOwner ? null : read.message;
    const status = statusOf(board.hitsLeft, opponent.hitsLeft);
    sendAnswer(response, boardAnswer(page, { own: board, opponent, fleet, status, trouble }));
  });

  app.all("/:page", showBoard);
  app.get("/", (request, response, next) => (request.url === "/" ? response.redirect("opponent_board.html") : next()));
  app.use(
    refuseTheRest(deny, HINT),
    explainErrors(deny, (error) => onError(messageOf(error))),
  );
  return makeHttpServer(app, { requestMs: REQUEST_MS, idleMs: IDLE_MS, hint: HINT, queue: new FairQueue() });
}

function statusOf(ownLeft: number, opponentLeft: number): string {
  if (ownLeft <= 0) return opponentLeft <= 0 ? "Both fleets are sunk." : "Your fleet is sunk. You lose.";
  if (opponentLeft <= 0) return "The opponent's fleet is sunk. You win!";
  return `You need ${counted(opponentLeft, "more hit")}, and the opponent needs ${ownLeft}.`;
}
