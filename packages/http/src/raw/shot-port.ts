import { createServer, type Server, type Socket } from "node:net";
import { type Cell, type Result, refuse } from "@battleship/core";
import { hangUp, isLoopback, peerAddress, type Site } from "@battleship/sockets";
import { boardAnswer, type Position } from "../pages/board-page.tsx";
import { routeBoardPage } from "../pages/route.ts";
import { CONTENT_POLICY } from "../pages/security.ts";
import {
  type Answer,
  FOREIGN_HOST,
  FOREIGN_PAGE,
  type HttpRefusal,
  refusalAnswer,
  serializeAnswer,
  TOO_LARGE,
  tooSlow,
} from "../wire/answer.ts";
import { headerOf, type LooseMessage, splitMessage } from "../wire/message.ts";
import { findShot } from "../wire/shot.ts";
import type { Collected } from "./collect.ts";
import { collectRequest, isTooLarge } from "./collect-request.ts";

/** The player behind a shot port. */
export interface ShotPortOwner {
  readonly site: Site;
  /** The time for one whole request. */
  readonly requestMs: number;
  /** Says why this address may not use the port, if it may not. */
  checkAddress?(address: string): HttpRefusal | undefined;
  /** Calls `send` once. If `socket` ends before that, the client has hung up. */
  shoot(cell: Cell, socket: Socket, send: (answer: Answer) => void): void;
  position(socket: Socket): Promise<Result<Position, HttpRefusal["code"]>>;
  /** On a gateway, a long request is parsed only after this resolves. */
  waitForShare?(address: string): Promise<void>;
  onRefusal?(refusal: HttpRefusal): void;
  onError(error: unknown): void;
}

/**
 * A port for one player's unmodified client, which takes one request a connection. Node's HTTP server refuses several
 * real clients, so this one reads the socket itself.
 */
export function makeShotPort(owner: ShotPortOwner): Server {
  return createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    serve(owner, socket.on("error", socket.destroy)).catch((error) => {
      owner.onError(error);
      socket.destroy();
    });
  });
}

async function serve(owner: ShotPortOwner, socket: Socket): Promise<void> {
  const { text, end } = await collectRequest(socket, owner.requestMs, {
    waitForShare: async () => owner.waitForShare?.(peerAddress(socket)),
  });
  if (text === "" && end === "closed") return hangUp(socket);
  // Node notices that the client has hung up only while the socket is being read, and a shot may be held for long.
  socket.resume();
  const message = splitMessage(text);
  const [method = "", target = ""] = message.startLine.split(/\s+/);
  const send = (answer: Answer): void => hangUp(socket, serializeAnswer(answer, method));
  const deny = (refusal: HttpRefusal): void => {
    owner.onRefusal?.(refusal);
    send(refusalAnswer(refusal));
  };
  const refusal = checkSender(owner, socket, message) ?? checkSize(owner, message, end);
  if (refusal) return deny(refusal);

  const page = routeBoardPage(method, target.replace(/^(https?:\/\/[^/]*)?\//, "").replace(/\?.*/, ""));
  if (!page) {
    const cell = findShot(message);
    return cell.ok ? owner.shoot(cell.value, socket, send) : deny(cell);
  }
  if (!page.ok) return deny(page);
  const position = await owner.position(socket);
  if (!position.ok) return deny(position);
  // Other users of the same machine can reach this port, so it shows neither fleet nor chat.
  const answer = boardAnswer(page.value, { ...position.value, fleet: null, chat: undefined });
  send({ ...answer, headers: { "Content-Security-Policy": CONTENT_POLICY } });
}

function checkSender(owner: ShotPortOwner, socket: Socket, message: LooseMessage): HttpRefusal | undefined {
  const { site } = owner;
  const address = peerAddress(socket);
  const stranger = owner.checkAddress?.(address);
  if (stranger) return stranger;
  const visit = { socket, headers: Object.fromEntries(message.headers) };
  if (isLoopback(address) && site.hasForeignHost(visit)) return FOREIGN_HOST;
  // A GET can fire here, so a web page could fire with an <img> tag, and over plain HTTP that request names no origin.
  const isBrowserGet =
    message.startLine.startsWith("GET") && /^Mozilla\/5\.0 \(/.test(headerOf(message, "user-agent") ?? "");
  return site.isFromForeignPage(visit) || (isBrowserGet && findShot(message).ok) ? FOREIGN_PAGE : undefined;
}

function checkSize(
  { requestMs }: ShotPortOwner,
  message: LooseMessage,
  end: Collected["end"],
): HttpRefusal | undefined {
  if (end === "too-large" || isTooLarge(message)) return TOO_LARGE;
  if (end === "deadline") return tooSlow(requestMs);
  const isCutOff = end === "closed" && message.framing === "short";
  return isCutOff ? refuse("bad-request", "the request ended before the length that it declares") : undefined;
}
