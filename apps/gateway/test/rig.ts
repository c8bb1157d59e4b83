// A real gateway on free ports, and plain clients for each of its protocols.
import { on, once } from "node:events";
import { cpSync } from "node:fs";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { drawGrid } from "@battleship/boards";
import { followRoom } from "@battleship/client";
import { allCells, CLASSIC, makeBoard, shipAt } from "@battleship/core";
import { listen } from "@battleship/sockets";
import {
  makeClientMessage,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  Reader,
} from "@battleship/tcp/wire";
import { pino } from "pino";
import supertest from "supertest";
import { expect, onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { scratch } from "../../../packages/store/test/scratch.ts";
import { startGateway } from "../src/index.ts";

/** Ship n lies across row n, from column 0. */
export const FLEET = [0, 1, 2, 3, 4].map((row) => ({ row, col: 0, vertical: false }));
export const boardOf = (fleet) => drawGrid(makeBoard(CLASSIC), fleet);
export const SHIPS = allCells(CLASSIC).filter((cell) => shipAt(CLASSIC, FLEET, cell) !== undefined);
export const WATER = allCells(CLASSIC).filter((cell) => shipAt(CLASSIC, FLEET, cell) === undefined);
export const KEY = "0123456789abcdef";
export const isAway = (seats) => seats.some(({ phase }) => phase === "away");

export { scratch };

const realSetTimeout = setTimeout;

/** Asks again and again until the condition holds, also while the clocks are fake. */
export async function until(condition) {
  for (let asked = 0; !(await condition()); asked++) {
    // Most waits are over within a few turns of the event loop. A longer one must leave the processor to others.
    await new Promise((resolve) => (asked < 20 ? setImmediate(resolve) : realSetTimeout(resolve, 10)));
  }
}

/** Lets a test set the gateway's clocks forward. Sockets stay real. */
export function useClocks() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance", "Date"] });
  return async (ms) => {
    vi.advanceTimersByTime(ms);
    // A deadline acts in the next turn of the event loop, and what it does is committed in the few after that.
    for (let turn = 0; turn < 6; turn++) await new Promise(setImmediate);
  };
}

export async function rig(settings = {}) {
  const logged = [];
  const all = {
    host: "127.0.0.1",
    tcpPort: 0,
    httpPort: 0,
    data: scratch(),
    password: "xyzzy",
    adminToken: "admin",
    ...settings,
  };
  const gateway = await startGateway(all, pino({ level: "debug" }, { write: (line) => logged.push(line) }));
  const seats = () => gateway.control.census().seats;
  const stop = () => vi.useRealTimers() && gateway.stop();
  onTestFinished(async () => {
    await stop();
    if (!settings.expectsErrors) expect(logged.filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
  });
  return {
    ...gateway,
    ...clientsFor(gateway),
    data: all.data,
    logged,
    seats,
    /** In a crash nobody is told anything, and the next gateway gets the files as they were at that moment. */
    async restart(how = "cleanly", changes = {}) {
      const data = how === "crash" ? scratch() : all.data;
      if (how === "crash") {
        // Windows does not let anyone read the files that SQLite has locked. They hold no data.
        cpSync(all.data, data, { recursive: true, filter: (path) => !/(lock|-shm)$/.test(path) });
        gateway.journal.commit = () => Promise.reject(new Error("crashed"));
        gateway.control.hub.forgetSeat("nobody's, but it takes a commit");
        await gateway.failure;
      }
      await stop();
      return rig({ ...all, data, tcpPort: gateway.tcpPort, httpPort: gateway.httpPort, ...changes });
    },
    /** Resolves once the gateway's own state, which no client can see yet, meets a condition. */
    until: (condition) => until(() => condition(seats())),
  };
}

export function clientsFor({ tcpPort, httpPort }) {
  const url = `http://127.0.0.1:${httpPort}`;
  const http = { ...supertest(url) };

  function seatAt(ticket) {
    const path = new URL(ticket.url).pathname;
    return {
      ...ticket,
      path,
      fire: ({ row, col }) => http.post(`${path}?x=${col}&y=${row}`).then((response) => response),
      state: async () => (await http.get(`${path}state`).expect(200)).body,
      say: (line) => http.post(`${path}chat`).send({ text: line }),
      leave: () => http.delete(path).expect(204),
    };
  }

  async function seat(options = {}) {
    const board = options.server ? undefined : boardOf(FLEET);
    return seatAt(
      (
        await http
          .post("/api/seats")
          .send({ board, ...options })
          .expect(201)
      ).body,
    );
  }

  async function hello(name, { password = "xyzzy", role = "player", port = tcpPort } = {}) {
    const client = tcpClient(port);
    client.send(makeHello({ name, password, role }));
    return Object.assign(client, { welcome: await client.read(parseWelcome) });
  }

  async function player(name, options = {}) {
    const client = await hello(name, options);
    expect((await client.next()).tag).toBe("config");
    client.send(makePlacement(options.fleet ?? FLEET));
    expect(await client.next()).toEqual({ tag: "ok" });
    return client;
  }

  async function feed(query = "", options = {}) {
    const socket = new WebSocket(`ws://127.0.0.1:${httpPort}/feed${query}`, options);
    const frames = on(socket, "message", { close: ["close"] });
    const closed = new Promise((resolve) => socket.on("close", resolve));
    onTestFinished(() => socket.terminate());
    await once(socket, "open");
    const events = [];
    async function until(condition) {
      while (!events.some(condition)) {
        const { value, done } = await frames.next();
        if (done) break;
        events.push(...JSON.parse(value[0]));
      }
      return events;
    }
    return { socket, closed, until, untilEnded: () => until(({ type }) => type === "ended") };
  }

  const events = async (match) => (await http.get(`/api/matches/${match}/events`).expect(200)).body;
  return {
    url,
    http,
    seat,
    hello,
    player,
    feed,
    events,
    metric: async (name) => Number(new RegExp(`^${name} (.*)`, "m").exec((await http.get("/metrics")).text)?.[1] ?? 0),
    ending: async (match) => (await (await feed(`?match=${match}`)).untilEnded()).at(-1),
  };
}

/** Follows the public room with the typed client. Once that is connected, it gives the list that the events go into. */
export function followUntilTestEnds(url) {
  const events = [];
  return new Promise((resolve) => {
    const subscription = followRoom(url, { onStatus: () => resolve(events) }).subscribe((event) => events.push(event));
    onTestFinished(() => subscription.unsubscribe());
  });
}

export function tcpClient(port) {
  const socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("error", () => {});
  onTestFinished(() => socket.destroy());
  const reader = new Reader();
  let wake = () => {};
  socket.on("data", (chunk) => wake(reader.push(chunk))).on("close", () => wake());

  /** Gives "closed" at the end. */
  async function read(parser) {
    while (true) {
      const message = reader.read(parser);
      if (message || socket.destroyed) return message ?? "closed";
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  }
  const next = () => read(parseServerMessage);
  async function until(condition) {
    const messages = [await next()];
    while (messages.at(-1) !== "closed" && !condition(messages.at(-1))) messages.push(await next());
    return messages;
  }
  const send = (bytes) => socket.write(bytes);
  return {
    socket,
    read,
    next,
    until,
    rest: () => until(() => false),
    send,
    move: ({ row, col }) => send(makeClientMessage({ tag: "move", row, col })),
    say: (line) => send(makeClientMessage({ tag: "message", text: line })),
  };
}

export const turn = (player) => ({ tag: "PlayerTurn", player });
export const heard = (from, line) => ({ tag: "broadcast", from, text: line });
export const notice = (pattern) => heard("Battleship gateway", expect.stringMatching(pattern));

/** Sends bytes as they are, and gives the reply up to the close. */
export function raw(port, request, options = {}) {
  const socket = connect({ port, host: "127.0.0.1", ...options });
  socket.write(request);
  return text(socket);
}

/** A student's 10×10 server. `answer` gives the raw reply to a raw request, or nothing to close in silence. */
export async function studentServer(answer, port = 0) {
  const requests = [];
  const server = createServer((socket) =>
    socket
      .on("error", () => {})
      .once("data", (chunk) => {
        requests.push(String(chunk));
        const reply = answer(String(chunk), socket);
        if (reply !== null) socket.end(reply);
      }),
  );
  onTestFinished(() => void server.close());
  return { requests, server, port: await listen(server, port, "127.0.0.1", "") };
}

export { freePort as unusedPort } from "@battleship/sockets";
