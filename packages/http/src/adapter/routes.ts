import { accept, CLASSIC, checkTarget, makeBoard, refuse } from "@battleship/core";
import { hashSecret } from "@battleship/hub";
import { isForwarded } from "@battleship/sockets";
import type { Express, Request, RequestHandler, Response } from "express";
import type { SeatTicket } from "../contract.ts";
import { boardAnswer, noBoardAnswer } from "../pages/board-page.tsx";
import { boardPages } from "../serving/pages.ts";
import { readBody, shotOf } from "../serving/requests.ts";
import { sendAnswer } from "../serving/send.ts";
import { type Answer, FOREIGN_HOST, FOREIGN_PAGE, jsonAnswer, NO_CONTENT } from "../wire/answer.ts";
import { makeAnswering } from "./answering.ts";
import type { Found, HttpContext } from "./context.ts";
import { chatSchema, seatOptionsSchema, stateQuerySchema, validate, validateJson } from "./schemas.ts";
import type { SeatAccess } from "./seat-access.ts";
import type { SeatDirectory } from "./seat-directory.ts";
import { positionOf } from "./state.ts";

const DONE = accept(NO_CONTENT);
const JOIN_FIRST = refuse(
  "join-first",
  "take a seat first, with `battleship join` or POST /api/seats, and use its port or URL",
);
const NO_WALK_UP_YET = refuse("not-found", "nobody has fired here yet; a POST to /?x=5&y=7 takes the seat");

type SeatHandler = (seat: SeatAccess, request: Request) => Promise<Found<Answer>>;

/**
 * Every route of a seat exists twice: under the seat's own URL, and at `/` for the walk-up seat, which a program on
 * the gateway's machine takes just by firing there.
 */
export function addSeatRoutes(app: Express, context: HttpContext, seats: SeatDirectory): void {
  const { site } = context.network;
  const { reply, deny, inTurn } = makeAnswering(context);

  async function findSeat(request: Request, mayWalkUp = false): Promise<Found<SeatAccess>> {
    const { token } = request.params;
    const isReading = request.method === "GET" || request.method === "HEAD";
    if (!isReading && site.isFromForeignPage(request)) return FOREIGN_PAGE;
    if (typeof token === "string") return seats.open(hashSecret(token), site.senderOf(request));
    if (!context.hasWalkUp || isForwarded(request)) return JOIN_FIRST;
    if (!site.isLocal(request)) return FOREIGN_HOST;
    if (seats.walkUpId) return seats.open(seats.walkUpId, site.senderOf(request));
    if (!mayWalkUp) return NO_WALK_UP_YET;
    const cell = shotOf(request);
    return cell.ok ? (checkTarget(makeBoard(CLASSIC), cell.value) ?? seats.takeWalkUp(site.senderOf(request))) : cell;
  }

  const fire: RequestHandler = async (request, response) => {
    const seat = await findSeat(request, true);
    if (!seat.ok) return deny(request, response, seat);
    const cell = shotOf(request);
    if (!cell.ok) return deny(request, response, cell);
    const { isWalkUp } = seat.value.notes;
    seat.value.shoot(cell.value, request.socket, (answer) =>
      sendAnswer(response, isWalkUp ? withWayToNewGame(answer, site.baseUrlFor(request)) : answer),
    );
  };

  function atSeat(handle: SeatHandler): (request: Request, response: Response) => Promise<void> {
    return async (request, response) => {
      const seat = await findSeat(request);
      const answer = seat.ok ? await handle(seat.value, request) : seat;
      if (answer.ok) reply(response, answer.value);
      else deny(request, response, answer);
    };
  }

  const showState = atSeat(async (seat, request) => {
    const query = validate(stateQuerySchema, request.query);
    if (!query.ok) return query;
    await seat.awaitNews(query.value.wait * 1000, request.socket);
    return accept(jsonAnswer(200, await seat.state(site.senderOf(request))));
  });

  const showBoard = boardPages(deny, async (page, request, response) => {
    const seat = await findSeat(request);
    if (!seat.ok) {
      context.hub.countRefusal("http", seat.code);
      return reply(response, noBoardAnswer(page, seat));
    }
    const state = await seat.value.state(site.senderOf(request));
    const leave = seat.value.notes.isWalkUp ? (state.result ? "New game" : "Give up") : undefined;
    reply(response, boardAnswer(page, { ...positionOf(state), leave }));
  });

  const chat = atSeat(async (seat, request) => {
    const line = validateJson(chatSchema, request.body);
    return line.ok ? ((await seat.say(line.value.text)) ?? DONE) : line;
  });

  const leave = atSeat((seat) => seat.resignOrLeave().then(() => DONE));

  for (const base of ["/seats/:token/", "/"]) app.post(base, readBody, fire);
  for (const base of ["/seats/:token/", "/"]) {
    app.get(`${base}state`, showState);
    app.post(`${base}chat`, readBody, inTurn, chat);
    app.delete(base, leave);
    app.all(`${base}:page`, showBoard);
  }
  app.get("/seats/:token/", (request, response, next) =>
    request.url.endsWith("/") ? response.redirect("opponent_board.html") : next(),
  );

  app.post("/api/seats", readBody, inTurn, async (request, response) => {
    const options = site.isFromForeignPage(request) ? FOREIGN_PAGE : validateJson(seatOptionsSchema, request.body);
    const taken = options.ok ? await seats.take(request, options.value) : options;
    if (!taken.ok) return deny(request, response, taken);
    const { seat, token } = taken.value;
    const { match } = await seat.seat.read();
    const url = new URL(`seats/${token}/`, site.baseUrlFor(request)).href;
    const ticket: SeatTicket = { url, port: seat.notes.port, match: match?.view.id, player: match?.player };
    reply(response, jsonAnswer(201, ticket));
  });
}

/** The walk-up seat stays after its match, so that a client in a loop does not start another. A person needs to be told how. */
function withWayToNewGame(answer: Answer, base: URL): Answer {
  if (answer.headers?.["Error-Code"] !== "ended") return answer;
  return { ...answer, body: `${answer.body}For a new game, first run: curl -X DELETE ${base}\n` };
}
