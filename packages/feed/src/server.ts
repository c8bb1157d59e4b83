import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { accept, type Result, refuse } from "@battleship/core";
import { type Hub, PUBLIC_ROOM, type Watch, watchMatch, watchRoom } from "@battleship/hub";
import { hangUp, type Site } from "@battleship/sockets";
import { WebSocketServer } from "ws";
import { CLOSE } from "./close-codes.ts";
import { FrameBatcher } from "./frame-batcher.ts";
import { keepAlive } from "./heartbeat.ts";
import { spectate } from "./spectator.ts";

export const FEED_PATH = "/feed";

const STATUS = { "bad-request": 400, "name-too-long": 400, "foreign-page": 403, "not-found": 404, internal: 500 };
type Choice = Result<() => Watch | undefined, keyof typeof STATUS>;

/** The spectators' WebSocket endpoint. */
export class Feed {
  readonly #hub: Hub;
  readonly #site: Site;
  readonly #batcher = new FrameBatcher();
  readonly #server: WebSocketServer;

  constructor(hub: Hub, site: Site) {
    this.#hub = hub;
    this.#site = site;
    this.#server = new WebSocketServer({ noServer: true, maxPayload: hub.limits.feedInboundBytes, autoPong: false });
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const choice = this.#choose(request);
    if (!choice.ok) {
      const { code, message } = choice;
      const body = JSON.stringify({ error: { code, message } });
      const headers = `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\nConnection: close`;
      this.#hub.refusals.next({ protocol: "feed", code });
      socket.on("error", socket.destroy);
      hangUp(socket, `HTTP/1.1 ${STATUS[code]} ${STATUS_CODES[STATUS[code]]}\r\n${headers}\r\n\r\n${body}`);
      return;
    }
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on("error", () => this.#hub.refusals.next({ protocol: "feed", code: "bad-frame" }));
      keepAlive(webSocket, request.socket, this.#hub.limits.pingMs);
      const watch = choice.value();
      if (watch) spectate(this.#hub, this.#batcher, watch, webSocket, socket);
      else webSocket.close(CLOSE.matchOver, "the match is no longer kept");
    });
  }

  stop(): void {
    this.#batcher.deliver();
    for (const webSocket of this.#server.clients) webSocket.close(CLOSE.stopping, "the gateway is stopping");
  }

  #choose(request: IncomingMessage): Choice {
    const hub = this.#hub;
    const url = URL.parse(request.url ?? "", "http://gateway");
    if (url?.pathname !== FEED_PATH) return refuse("not-found", `the feed is at ${FEED_PATH}`);
    if (this.#site.isFromForeignPage(request) && !this.#site.allowsOrigin(request.headers.origin)) {
      return refuse("foreign-page", "pages of another site may watch only if --allow-origin names that site");
    }
    const [room, match, after] = ["room", "match", "after"].map((name) => url.searchParams.get(name) ?? undefined);
    if (match === undefined) {
      if (after !== undefined) return refuse("bad-request", "after counts within one match, so it needs match");
      return hub.checkNames(room ?? PUBLIC_ROOM) ?? accept(() => watchRoom(hub, room ?? PUBLIC_ROOM));
    }
    if (room !== undefined) return refuse("bad-request", "ask for a room or for a match, not both");
    if (!/^\d{1,15}$/.test(after ?? "0")) return refuse("bad-request", "after must be a whole number from 0");
    try {
      if (!watchMatch(hub, match, 0)) return refuse("not-found", "there is no match with that id");
    } catch (err) {
      hub.log.error({ err }, "a match could not be read for a spectator");
      return refuse("internal", "the journal could not be read");
    }
    return accept(() => watchMatch(hub, match, Number(after ?? 0)));
  }
}
