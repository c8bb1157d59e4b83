// What one client can do to a gateway without passing any limit of its own.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Seat, takeSeat } from "@battleship/client";
import { CLASSIC, randomFleet } from "@battleship/core";
import { DEFAULT_LIMITS } from "@battleship/hub/limits";
import { DEFAULT_PASSWORD, makeClientMessage, makeHello, makePlacement } from "@battleship/tcp/wire";
import { WebSocket } from "ws";
import { freshRoom, playScript } from "../duels/duel.ts";
import { seatOverTcp, tcpDuel } from "../duels/tcp.ts";
import { Meter } from "../meter.ts";
import { makeScripts } from "../scripts.ts";
import type { Server } from "../servers.ts";

/** Sets the scene, and gives the function that is called again and again to keep the load up. */
export type Load = (server: Server) => Promise<() => Promise<unknown>>;

const FLEET = randomFleet(CLASSIC, Math.random);
/** JSON makes each of these characters six. Five such lines are just inside a player's allowance. */
const LOUD_LINE = "\x01".repeat(10_000);
const LOUD_CHAT = Buffer.concat(
  Array.from({ length: 5 }, () => makeClientMessage({ tag: "message", text: LOUD_LINE })),
);

const urlOf = ({ httpPort }: Server): string => `http://127.0.0.1:${httpPort}`;
const times = <Value>(count: number, work: () => Promise<Value>): Promise<Value[]> =>
  Promise.all(Array.from({ length: count }, work));

async function open(port: number): Promise<Socket> {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  return socket.on("error", socket.destroy);
}

/** The gateway is stopped under the load, so a reset is no error. */
const player: typeof seatOverTcp = async (...seat) => {
  const socket = await seatOverTcp(...seat);
  return socket.on("error", socket.destroy);
};

/** Resolves once the player has heard its own lines, or why they were refused. */
async function loudPlayer({ tcpPort }: Server, room: string): Promise<Socket> {
  let onHeard = (): void => {};
  const heard = new Promise<void>((resolve) => {
    onHeard = resolve;
  });
  const socket = await player(tcpPort, room, FLEET, ({ tag }) => tag === "broadcast" && onHeard());
  socket.write(LOUD_CHAT);
  await heard;
  return socket;
}

/** An HTTP seat in a live match in which both players have said all that they may. */
async function loudSeat(server: Server): Promise<Seat> {
  const room = freshRoom();
  const seat = await takeSeat(urlOf(server), { room });
  await loudPlayer(server, room);
  for (let line = 0; line < 20; line++) await seat.say(LOUD_LINE.slice(0, 2600));
  return seat;
}

/** Each connection asks again and again, since the system's own buffers take the first megabytes. */
function unread(connections: number, pathOf: (seat: Seat) => Promise<string>): Load {
  return async (server) => {
    const request = `GET ${await pathOf(await loudSeat(server))} HTTP/1.1\r\n\r\n`;
    const sockets = await times(connections, () => open(server.httpPort));
    return () => {
      for (const socket of sockets.splice(0)) socket.write(request.repeat(10));
      return sleep(100);
    };
  };
}

async function spectator({ httpPort }: Server, room: string): Promise<WebSocket> {
  const socket = new WebSocket(`ws://127.0.0.1:${httpPort}/feed?room=${room}`);
  await once(socket, "open");
  return socket.on("error", () => socket.terminate());
}

function loudMatches(server: Server, room: string): () => Promise<unknown> {
  return async () => {
    for (const socket of await times(10, () => loudPlayer(server, `${room}&vs=random`))) socket.destroy();
  };
}

function lobbyChat(speakers: number, text: string): Load {
  const password = `${DEFAULT_PASSWORD}?room=lobby&group=one`;
  const lines = Buffer.concat(Array.from({ length: 200 }, () => makeClientMessage({ tag: "message", text })));
  return async ({ tcpPort }) => {
    await times(500, async () => (await open(tcpPort)).write(makeHello({ name: "eye", password, role: "observer" })));
    const players = await times(speakers, async () => {
      const socket = await open(tcpPort);
      socket.write(Buffer.concat([makeHello({ name: "loud", password, role: "player" }), makePlacement(FLEET)]));
      return socket;
    });
    return () => {
      for (const socket of players) socket.write(lines);
      return sleep(1000);
    };
  };
}

export const LOADS: Readonly<Record<string, Load>> = {
  "no load": async () => () => sleep(100),

  async "900 pipelined shots at a finished seat"(server) {
    const seat = await loudSeat(server);
    await seat.leave();
    await sleep(DEFAULT_LIMITS.chatAfterEndMs + 500);
    const shot = `POST ${new URL(seat.url).pathname}?x=1&y=1 HTTP/1.1\r\n\r\n`;
    return async () => once((await open(server.httpPort)).resume().end(shot.repeat(900)), "close");
  },

  async "10 TCP clients that send moves in a loop"({ tcpPort }) {
    const moves = Buffer.concat(
      Array.from({ length: 50_000 }, () => makeClientMessage({ tag: "move", row: 0, col: 0 })),
    );
    const sockets = await times(10, () => player(tcpPort, freshRoom(), FLEET, () => {}));
    return () => Promise.all(sockets.map((socket) => new Promise((resolve) => socket.write(moves, resolve))));
  },

  async "200 late spectators of 300 live matches"(server) {
    const staysOpen: typeof tcpDuel =
      (port) =>
      async (...rest) => ({ ...(await tcpDuel(port)(...rest)), close() {} });
    for (const { fleets, shots } of makeScripts(300)) {
      await playScript(staysOpen(server.tcpPort), { fleets, shots: shots.slice(0, -1) }, new Meter(), "stands");
    }
    return async () => {
      const sockets = await times(200, () => spectator(server, "stands"));
      await sleep(4000);
      for (const socket of sockets) socket.terminate();
    };
  },

  "500 that never read a state": unread(500, async ({ url }) => `${new URL(url).pathname}state`),
  "500 that never read the events": unread(500, async (seat) => `/api/matches/${(await seat.paired()).match}/events`),

  async "200 spectators that never read loud matches"(server) {
    for (const socket of await times(200, () => spectator(server, "loud"))) socket.pause();
    return loudMatches(server, "loud");
  },

  "loud matches, one after another": async (server) => loudMatches(server, "loud"),

  "200 waiting players that chat to 500 observers": lobbyChat(200, ""),
  "40 that do so in lines of 1 KB": lobbyChat(40, "x".repeat(1000)),

  async "100 long requests that trickle into a seat port"(server) {
    const { port = 0 } = await takeSeat(urlOf(server), { port: true, room: "trickle" });
    const sockets = await times(100, () => open(port));
    let next = `POST / HTTP/1.1\r\n${"a: b\r\n".repeat(2500)}`;
    return () => {
      for (const socket of sockets) socket.write(next);
      next = "a: b\r\n";
      return sleep(200);
    };
  },

  "seat ports that are resigned at once": async (server) => () =>
    times(20, async () => (await takeSeat(urlOf(server), { port: true, vs: "random", room: "ports" })).leave()),
};
