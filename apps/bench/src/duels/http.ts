import { createServer, type Socket } from "node:net";
import { drawFleet } from "@battleship/boards";
import { type Cell, CLASSIC, type Fleet, landShot, makeBoard, type Outcome } from "@battleship/core";
import { formOf, type SeatOptions, type SeatTicket } from "@battleship/http/contract";
import { findShot, resultAnswer, serializeAnswer, splitMessage } from "@battleship/http/wire";
import { listen } from "@battleship/sockets";
import type { OpenDuel } from "./duel.ts";
import { openLine } from "./line.ts";
import { move, resultOf, seatOverTcp } from "./tcp.ts";

/** How shots are sent: in the query or the body of a kept connection, or each on a connection of its own. */
export type Manner = "query" | "body" | "new connection";

/** A client with one request under way at a time. Every server here answers in one piece. */
class Caller {
  readonly #port: number;
  #socket: Socket | undefined;
  #onBody: (body: string) => void = () => {};

  constructor(port: number) {
    this.#port = port;
  }

  post(target: string, rest: string, onBody: (body: string) => void): void {
    this.#onBody = onBody;
    this.#socket ??= openLine(this.#port, (bytes) => {
      const reply = bytes.toString("latin1");
      if (!reply.startsWith("HTTP/1.1 20")) throw new Error(`a request was refused: ${reply}`);
      this.#onBody(reply.slice(reply.indexOf("\r\n\r\n") + 4));
    });
    this.#socket.write(`POST ${target} HTTP/1.1\r\nHost: localhost\r\n${rest}`, "latin1");
  }

  fire(path: string, cell: Cell, manner: Manner, onResult: (result: Outcome["result"]) => void): void {
    const form = formOf(cell);
    const onBody = (body: string): void => {
      if (manner === "new connection") this.close();
      onResult(resultOf({ hit: body.startsWith("hit=1"), sunk: body.includes("sink") }));
    };
    if (manner === "body") this.post(path, content("application/x-www-form-urlencoded", form), onBody);
    else
      this.post(
        `${path}?${form}`,
        `${manner === "query" ? "" : "Connection: close\r\n"}Content-Length: 0\r\n\r\n`,
        onBody,
      );
  }

  async join(options: SeatOptions): Promise<{ path: string; port: number }> {
    const body = await new Promise<string>((resolve) =>
      this.post("/api/seats", content("application/json", JSON.stringify(options)), resolve),
    );
    const { url, port = 0 }: SeatTicket = JSON.parse(body);
    return { path: new URL(url).pathname, port };
  }

  close(): void {
    this.#socket?.destroy();
    this.#socket = undefined;
  }
}

function content(type: string, body: string): string {
  return `Content-Type: ${type}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
}

/** The stateless peers have no seats, and are given scripts that fit their one board. */
export function statelessDuel(port: number, manner: Manner): OpenDuel {
  return async (_, onResult) => {
    const caller = new Caller(port);
    return { fire: (_player, cell) => caller.fire("/", cell, manner, onResult), close: () => caller.close() };
  };
}

export function httpDuel(port: number, manner: Manner, door: "url" | "seat port" | "remote board" = "url"): OpenDuel {
  return async ({ room, fleets }, onResult) => {
    const caller = new Caller(port);
    const servers = door === "remote board" ? await Promise.all(fleets.map(serveFleet)) : [];
    const seats: { path: string; caller: Caller }[] = [];
    for (const [index, fleet] of fleets.entries()) {
      const server = servers[index];
      const seat = await caller.join({
        room,
        port: door === "seat port",
        ...(server ? { server: { port: server.port } } : { board: drawFleet(fleet) }),
      });
      seats.push(seat.port ? { path: "/", caller: new Caller(seat.port) } : { path: seat.path, caller });
    }
    return {
      fire(player, cell) {
        const seat = seats[player - 1];
        seat?.caller.fire(seat.path, cell, manner, onResult);
      },
      close() {
        caller.close();
        for (const server of servers) server.close();
      },
    };
  };
}

/** Player 1 on TCP and player 2 on HTTP. */
export function crossDuel(tcpPort: number, httpPort: number): OpenDuel {
  return async ({ room, fleets }, onResult) => {
    const socket = await seatOverTcp(tcpPort, room, fleets[0], (message) => {
      if (message.tag === "PlayerFires" && message.player === 1) onResult(resultOf(message));
    });
    const caller = new Caller(httpPort);
    const { path } = await caller.join({ room, board: drawFleet(fleets[1]) });
    return {
      fire: (player, cell) => (player === 1 ? move(socket, cell) : caller.fire(path, cell, "query", onResult)),
      close() {
        socket.destroy();
        caller.close();
      },
    };
  };
}

/** A player's own server. */
export async function serveFleet(fleet: Fleet): Promise<{ port: number; close(): void }> {
  const board = makeBoard(CLASSIC);
  const server = createServer((socket) =>
    socket.on("error", socket.destroy).once("data", (request) => {
      const cell = findShot(splitMessage(request.toString("latin1")));
      socket.end(cell.ok ? serializeAnswer(resultAnswer(landShot(board, fleet, cell.value))) : "");
    }),
  );
  return { port: await listen(server, 0, "127.0.0.1", ""), close: () => server.close() };
}
