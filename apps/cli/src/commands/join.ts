import { createInterface } from "node:readline";
import { drawFleet } from "@battleship/boards";
import { readOwnBoard } from "@battleship/boards/files";
import { type Seat, type SeatOptions, takeSeat } from "@battleship/client";
import { messageOf, ofPlayer } from "@battleship/core";
import { PROTOCOL_WORDING, type ShapeName } from "@battleship/http/contract";
import type { Endpoint } from "@battleship/sockets";
import { catchError, distinctUntilChanged, EMPTY, exhaustMap, from, interval, type Subscription } from "rxjs";
import { interrupted, orRefuse, Refused } from "../exit.ts";
import { followSeat } from "../sessions/http.ts";
import type { News, Venue } from "../sessions/session.ts";
import { tellChat, tellEvent } from "../terminal/story.ts";
import { say, warn } from "../terminal/text.ts";

interface JoinOptions extends Pick<Venue, "gateway" | "name" | "room" | "vs"> {
  readonly board?: string;
  readonly server?: Endpoint;
  readonly fire?: ShapeName;
  readonly replyMiss?: string;
  readonly replyHit?: string;
  readonly replySink?: string;
  readonly replyHeader?: string;
  readonly adminToken?: string;
  readonly json?: boolean;
}

const TROUBLE_POLL_MS = 1000;

export async function runJoin(options: JoinOptions): Promise<void> {
  const { gateway } = options;
  const wanted = seatOptionsOf(options);
  const seat = await takeSeat(gateway, wanted, wanted.server?.host && options.adminToken);
  const { url, port, match, player } = seat;
  const host = gateway.hostname.replaceAll(/[[\]]/g, "");
  if (options.json) return say(JSON.stringify({ url, host, port, match, player }));

  say(`Fire with your own client at host ${host}, port ${port}. For example: battleship client ${host} ${port} 5 7`);
  say(`Your boards (keep this link to yourself): ${url}own_board.html`);
  say("A line that you type here is chat. Ctrl-C resigns.");
  if (!match) say("Waiting for an opponent…");
  createInterface({ input: process.stdin }).on("line", (line) => {
    if (line.trim()) seat.say(line).catch((error) => warn(`not said: ${messageOf(error)}`));
  });

  let isOver = false;
  let troubleWatch: Subscription | undefined;
  const following = followSeat(gateway, seat).forEach((news) => {
    const line = tell(news);
    if (line) say(line);
    if (news.type !== "event" || news.event.type === "chat") return;
    isOver = news.event.type === "ended";
    troubleWatch?.unsubscribe();
    if (news.event.type === "aimed" && news.event.player !== news.me) troubleWatch = watchTrouble(seat);
  });
  await Promise.race([following, interrupted().then(() => (isOver ? undefined : seat.leave()))]);
}

function seatOptionsOf(options: JoinOptions): SeatOptions {
  const { name, room, vs, board, server, fire, replyMiss, replyHit, replySink, replyHeader } = options;
  if (fire && !server) throw new Refused("--fire says how to call your server, so it needs --server");
  const hasWording = [replyMiss, replyHit, replySink, replyHeader].some((part) => part !== undefined);
  const { miss, hit, sink } = PROTOCOL_WORDING;
  return {
    name,
    room,
    vs,
    port: true,
    board: board && drawFleet(orRefuse(readOwnBoard(board)).fleet),
    server: server && {
      port: server.port,
      fire,
      host: /^(localhost|127\.0\.0\.1)$/.test(server.host) ? undefined : server.host,
    },
    reply: hasWording
      ? { miss: replyMiss ?? miss, hit: replyHit ?? hit, sink: replySink ?? sink, header: replyHeader }
      : undefined,
  };
}

function tell(news: News): string | undefined {
  if (news.type === "lobby") return tellChat(news.line);
  const { view, me } = news;
  if (news.type === "event") return tellEvent(news.event, view, me);
  return view.turn === me ? "Your turn." : `Waiting for ${ofPlayer(view.players, view.turn).name} to fire.`;
}

/** While a shot is on its way to the player's server, says why it does not arrive. */
function watchTrouble(seat: Seat): Subscription {
  const troubles = interval(TROUBLE_POLL_MS).pipe(
    exhaustMap(() => from(seat.state().then(({ trouble }) => trouble)).pipe(catchError(() => EMPTY))),
    distinctUntilChanged(),
  );
  return troubles.subscribe((trouble) => trouble && say(trouble));
}
