import { createServer, type Server, type Socket } from "node:net";
import { accept, type Result, refuse } from "@battleship/core";
import { hangUp, isLoopback, isSameMachine, listen, peerAddress } from "@battleship/sockets";
import { boardAnswer } from "../serving/board-page.tsx";
import { BOARD_PAGE, PAGES_ARE_READ_ONLY, TOO_LARGE } from "../serving/requests.ts";
import { CONTENT_POLICY } from "../serving/security.ts";
import {
  type Answer,
  FOREIGN_HOST,
  FOREIGN_PAGE,
  type HttpRefusal,
  refusalAnswer,
  serializeAnswer,
  TOO_MANY_CONNECTIONS,
} from "../wire/answer.ts";
import type { Collected } from "../wire/collect.ts";
import { headerOf, type LooseMessage, splitMessage } from "../wire/message.ts";
import { collectRequest, isTooLarge } from "../wire/request.ts";
import { findShot } from "../wire/shot.ts";
import type { HttpContext } from "./context.ts";
import type { HttpSeat } from "./http-seat.ts";
import { positionOf } from "./state.ts";

/** Listens on the first of these ports that is free. `seatOf` may give nothing until the seat is made. */
export async function openSeatPort(
  context: HttpContext,
  ports: Iterable<number>,
  seatOf: () => HttpSeat | undefined,
): Promise<Result<{ server: Server; port: number }, "no-port">> {
  // Node's HTTP server refuses several real clients, so this door reads the socket itself.
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    const seat = seatOf();
    socket.on("error", socket.destroy);
    if (!seat) return socket.destroy();
    collectRequest(socket, context.hub.limits.helloMs)
      .then((request) => {
        if (request.text === "" && request.end === "closed") return hangUp(socket);
        // Reading on is how a hang-up gets noticed while a shot is held.
        const refusal = serve(context, seat, socket.resume(), request);
        if (!refusal) return;
        context.hub.refusals.next({ protocol: "http", code: refusal.code });
        hangUp(socket, serializeAnswer(refusalAnswer(refusal)));
      })
      .catch((err) => {
        context.hub.log.error({ err }, "a seat port failed");
        socket.destroy();
      });
  });
  context.doorman.guard(server, { name: "http", refusal: TOO_MANY_CONNECTIONS });
  for (const wanted of ports) {
    const port = await listen(server, wanted, context.host, "").catch(() => undefined);
    if (port !== undefined) return accept({ server, port });
  }
  server.close();
  return refuse("no-port", "no seat port is free; try again later, or fire at the seat's URL");
}

function serve(
  context: HttpContext,
  seat: HttpSeat,
  socket: Socket,
  { text, end }: Collected,
): HttpRefusal | undefined {
  const send = (answer: Answer): void => hangUp(socket, serializeAnswer(answer));
  const message = splitMessage(text);
  const refusal = checkSender(context, seat, socket, message) ?? checkSize(context, message, end);
  if (refusal) return refusal;

  const [method, target = ""] = message.startLine.split(/\s+/);
  const path = target.replace(/^https?:\/\/[^/]*/, "").replace(/\?.*/, "");
  if (BOARD_PAGE.test(path)) {
    if (method !== "GET") return PAGES_ARE_READ_ONLY;
    // Other users of the same machine can reach this port, so it shows neither fleet nor chat.
    const page = boardAnswer(path, { ...positionOf(seat.touch().state()), fleet: null, chat: undefined });
    context.hub.ledger.whenDurable(() => send({ ...page, headers: { "Content-Security-Policy": CONTENT_POLICY } }));
    return undefined;
  }
  const cell = findShot(message);
  if (!cell.ok) return cell;
  seat.touch().shoot(cell.value, socket, send);
  return undefined;
}

function checkSender(
  { site }: HttpContext,
  { seat }: HttpSeat,
  socket: Socket,
  message: LooseMessage,
): HttpRefusal | undefined {
  const address = peerAddress(socket);
  if (!isSameMachine(address, seat.address ?? "")) {
    return refuse("forbidden", "this port takes shots only from the address that took the seat");
  }
  const visit = { socket, headers: Object.fromEntries(message.headers) };
  if (isLoopback(address) && site.hasForeignHost(visit)) return FOREIGN_HOST;
  // Over plain HTTP a page's image request carries no sign of its origin, and here a GET can fire.
  const isBrowserGet =
    message.startLine.startsWith("GET") && /^Mozilla\/5\.0 \(/.test(headerOf(message, "user-agent") ?? "");
  return site.isFromForeignPage(visit) || (isBrowserGet && findShot(message).ok) ? FOREIGN_PAGE : undefined;
}

function checkSize({ hub }: HttpContext, message: LooseMessage, end: Collected["end"]): HttpRefusal | undefined {
  if (end === "too-large" || isTooLarge(message)) return TOO_LARGE;
  if (end === "deadline") return refuse("timeout", `no whole request came within ${hub.limits.helloMs / 1000} s`);
  const isCutOff = end === "closed" && message.framing === "short";
  return isCutOff ? refuse("bad-request", "the request ended before the length that it declares") : undefined;
}
