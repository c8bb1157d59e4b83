import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { accept, type Refusal, type Result, refuse } from "@battleship/core";
import { type Hub, NO_SUCH_MATCH } from "@battleship/hub";
import { hangUp, type Network } from "@battleship/sockets";
import { type WebSocket, WebSocketServer } from "ws";
import { CLOSE } from "./close-codes.ts";
import { FrameBatcher } from "./frame-batcher.ts";
import { keepAlive, sendHeartbeats } from "./heartbeat.ts";
import { type FeedServices, Spectator } from "./spectator.ts";

const FEED_PATH = "/feed";
const MOST_HEARTBEAT_SECONDS = 300;
const STATUS = {
  "bad-request": 400,
  "name-too-long": 400,
  "name-reserved": 400,
  "foreign-page": 403,
  "not-found": 404,
  "no-owner": 503,
  internal: 500,
};

/** What a spectator asks for. */
interface Choice {
  readonly room: string;
  /** With none, it watches the whole room. */
  readonly match?: string;
  readonly after: number;
  /** Whether more events can come, and so only from the gateway that holds the room. */
  readonly isOpen: boolean;
}

/** The spectators' WebSocket endpoint. */
export class Feed {
  readonly #services: FeedServices;
  readonly #server: WebSocketServer;
  readonly #choices = new WeakMap<WebSocket, Choice>();

  constructor(hub: Hub, network: Network) {
    this.#services = { hub, network, batcher: new FrameBatcher() };
    this.#server = new WebSocketServer({
      noServer: true,
      maxPayload: hub.limits.feedInboundBytes,
      autoPong: false,
      // A spectator's frames are then taken one a turn of the event loop, however many it sends.
      allowSynchronousEvents: false,
    });
    hub.matches.redactions.subscribe(({ match, room }) =>
      this.#close((choice) => choice.room === room && (choice.match ?? match) === match, CLOSE.redacted, match),
    );
    hub.matches.handOvers.subscribe((isLeaving) =>
      this.#close(({ room, isOpen }) => isOpen && isLeaving(room), CLOSE.stopping, "it goes on at another gateway"),
    );
  }

  async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const { hub, network } = this.#services;
    socket.on("error", socket.destroy);
    const url = URL.parse(request.url ?? "", "http://gateway");
    const heartbeat = heartbeatOf(url);
    if (!heartbeat.ok) return this.#turnAway(socket, heartbeat);
    const choice = await this.#choose(request, url).catch((err) => {
      hub.log.error({ err }, "a match could not be read for a spectator");
      return refuse("internal", "the journal could not be read");
    });
    if (!choice.ok) return this.#turnAway(socket, choice);
    const elsewhere = choice.value.isOpen && hub.checkHeld(choice.value.room);
    if (elsewhere) return this.#turnAway(socket, elsewhere);
    // The first heartbeat shares a write with the opening, so no connection can go silent between the two.
    socket.cork();
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      webSocket.on("error", () => hub.countRefusal("feed", "bad-frame"));
      keepAlive(webSocket, request.socket, hub.limits.pingMs);
      if (heartbeat.value) sendHeartbeats(webSocket, socket, heartbeat.value * 1000);
      const { value } = choice;
      this.#choices.set(webSocket, value);
      const watch =
        value.match === undefined
          ? hub.matches.watchRoom(value.room)
          : hub.matches.watchMatch(value.match, value.after);
      new Spectator(this.#services, watch, webSocket, socket, network.site.senderOf(request));
    });
    socket.uncork();
  }

  stop(): void {
    this.#services.batcher.deliver();
    for (const webSocket of this.#server.clients) webSocket.close(CLOSE.stopping, "the gateway is stopping");
  }

  #close(isMeant: (choice: Choice) => boolean, code: number, reason: string): void {
    this.#services.batcher.deliver();
    for (const webSocket of this.#server.clients) {
      const choice = this.#choices.get(webSocket);
      if (choice && isMeant(choice)) webSocket.close(code, reason);
    }
  }

  async #choose(request: IncomingMessage, url: URL | null): Promise<Result<Choice, keyof typeof STATUS>> {
    const { hub, network } = this.#services;
    if (url?.pathname !== FEED_PATH) return refuse("not-found", `the feed is at ${FEED_PATH}`);
    if (network.site.isFromForeignPage(request) && !network.site.allowsOrigin(request.headers.origin)) {
      return refuse("foreign-page", "pages of another site may watch only if --allow-origin names that site");
    }
    const asked = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;
    const [room, tournament, match, after] = ["room", "tournament", "match", "after"].map(asked);
    if (match === undefined) {
      if (after !== undefined) return refuse("bad-request", "after counts within one match, so it needs match");
      const found = await hub.findRoom({ room, tournament });
      return found.ok ? accept({ room: found.value, after: 0, isOpen: true }) : found;
    }
    if ((room ?? tournament) !== undefined) return refuse("bad-request", "ask for a room or for a match, not both");
    if (!/^\d{1,15}$/.test(after ?? "0")) return refuse("bad-request", "after must be a whole number from 0");
    const found = await hub.matches.find(match);
    if (!found) return NO_SUCH_MATCH;
    return accept({ ...found, match, after: Number(after ?? 0) });
  }

  #turnAway(socket: Duplex, { code, message }: Refusal<keyof typeof STATUS>): void {
    const body = JSON.stringify({ error: { code, message } });
    const headers = `Content-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}\r\nConnection: close`;
    this.#services.hub.countRefusal("feed", code);
    hangUp(socket, `HTTP/1.1 ${STATUS[code]} ${STATUS_CODES[STATUS[code]]}\r\n${headers}\r\n\r\n${body}`);
  }
}

/** The seconds between heartbeats, if any are asked for. */
function heartbeatOf(url: URL | null): Result<number | undefined, "bad-request"> {
  const asked = url?.searchParams.get("heartbeat") ?? undefined;
  if (asked === undefined) return accept(undefined);
  if (/^[1-9]\d*$/.test(asked) && Number(asked) <= MOST_HEARTBEAT_SECONDS) return accept(Number(asked));
  return refuse("bad-request", `heartbeat must be a whole number of seconds, from 1 to ${MOST_HEARTBEAT_SECONDS}`);
}
