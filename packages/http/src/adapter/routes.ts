import { accept, CLASSIC, checkTarget, makeBoard, refuse } from "@battleship/core";
import { isForwarded } from "@battleship/sockets";
import type { Express, Request, RequestHandler, Response } from "express";
import type { SeatTicket } from "../contract.ts";
import { boardAnswer } from "../pages/board-page.tsx";
import { boardPages } from "../serving/pages.ts";
import { answerRefusal, bodyOf, type Deny, readBody, shotOf } from "../serving/requests.ts";
import { sendAnswer } from "../serving/send.ts";
import { type Answer, FOREIGN_HOST, FOREIGN_PAGE, type HttpRefusal, jsonAnswer } from "../wire/answer.ts";
import type { HttpContext } from "./context.ts";
import type { HttpSeat } from "./http-seat.ts";
import { chatSchema, seatOptionsSchema, stateQuerySchema, validate, validateJson } from "./schemas.ts";
import type { Found, SeatDesk } from "./seat-desk.ts";
import { positionOf } from "./state.ts";

const NO_CONTENT: Answer = { status: 204, body: "" };
const JOIN_FIRST = refuse(
  "join-first",
  "take a seat first, with `battleship join` or POST /api/seats, and use its port or URL",
);
const NO_WALK_UP_YET = refuse("not-found", "nobody has fired here yet; a POST to /?x=5&y=7 takes the seat");

/** Handles a request to a seat. It gives a refusal, or answers by itself. */
type SeatHandler = (seat: HttpSeat, request: Request, response: Response) => HttpRefusal | undefined;

/** Answers, like refusals, wait until the journal has all that they could give away. */
export function makeAnswering({ hub }: HttpContext): { reply(response: Response, answer: Answer): void; deny: Deny } {
  const reply = (response: Response, answer: Answer): void =>
    hub.ledger.whenDurable(() => sendAnswer(response, answer));
  return {
    reply,
    deny(request, response, refusal) {
      hub.refusals.next({ protocol: "http", code: refusal.code });
      reply(response, answerRefusal(request, refusal));
    },
  };
}

/** Every seat route stands twice: under the seat's URL, and at `/` for the walk-up seat. */
export function addSeatRoutes(app: Express, context: HttpContext, desk: SeatDesk): void {
  const { site } = context;
  const { reply, deny } = makeAnswering(context);

  function findSeat(request: Request, mayWalkUp: boolean): Found<HttpSeat> {
    const { token } = request.params;
    if (request.method !== "GET" && site.isFromForeignPage(request)) return FOREIGN_PAGE;
    if (typeof token === "string") return desk.find(token);
    if (!context.hasWalkUp || isForwarded(request)) return JOIN_FIRST;
    if (!site.isLocal(request)) return FOREIGN_HOST;
    if (desk.walkUp) return accept(desk.walkUp.touch());
    if (!mayWalkUp) return NO_WALK_UP_YET;
    const cell = shotOf(request);
    return cell.ok ? (checkTarget(makeBoard(CLASSIC), cell.value) ?? desk.takeWalkUp(request)) : cell;
  }

  function atSeat(handle: SeatHandler): RequestHandler {
    return (request, response) => {
      const seat = findSeat(request, handle === fire);
      const refusal = seat.ok ? handle(seat.value, request, response) : seat;
      if (refusal) deny(request, response, refusal);
    };
  }

  const fire: SeatHandler = (seat, request, response) => {
    const cell = shotOf(request);
    if (!cell.ok) return cell;
    seat.shoot(cell.value, request.socket, (answer) => sendAnswer(response, answer));
    return undefined;
  };

  const showState: SeatHandler = (seat, request, response) => {
    const query = validate(stateQuerySchema, request.query);
    if (!query.ok) return query;
    const show = (): void => reply(response, jsonAnswer(200, seat.state()));
    if (seat.seat.table || query.value.wait === 0) show();
    else response.on("close", seat.awaitNews(query.value.wait * 1000, show));
    return undefined;
  };

  const showBoard = boardPages(deny, (page, request, response) => {
    const seat = findSeat(request, false);
    if (!seat.ok) return deny(request, response, seat);
    const state = seat.value.state();
    const leave = seat.value.notes.isWalkUp ? (state.result ? "New game" : "Give up") : undefined;
    reply(response, boardAnswer(page, { ...positionOf(state), leave }));
  });

  const chat: SeatHandler = ({ seat }, request, response) => {
    const line = validateJson(chatSchema, bodyOf(request));
    const refusal = line.ok ? seat.say(line.value.text) : line;
    if (!refusal) reply(response, NO_CONTENT);
    return refusal;
  };

  const leave: SeatHandler = (seat, _request, response) => {
    seat.resignOrLeave();
    reply(response, NO_CONTENT);
    return undefined;
  };

  for (const base of ["/seats/:token/", "/"]) {
    app.post(base, readBody, atSeat(fire));
    app.get(`${base}state`, atSeat(showState));
    app.all(`${base}:page`, showBoard);
    app.post(`${base}chat`, readBody, atSeat(chat));
    app.delete(base, atSeat(leave));
  }
  app.get("/seats/:token/", (request, response, next) =>
    request.url.endsWith("/") ? response.redirect("opponent_board.html") : next(),
  );

  app.post("/api/seats", readBody, async (request, response) => {
    const options = site.isFromForeignPage(request) ? FOREIGN_PAGE : validateJson(seatOptionsSchema, bodyOf(request));
    const taken = options.ok ? await desk.take(request, options.value) : options;
    if (!taken.ok) return deny(request, response, taken);
    const { seat, notes } = taken.value.seat;
    const url = new URL(`seats/${taken.value.token}/`, site.baseUrlFor(request)).href;
    const ticket: SeatTicket = { url, port: notes.port, match: seat.table?.view.id, player: seat.player };
    reply(response, jsonAnswer(201, ticket));
  });
}
