import type { Socket } from "node:net";
import type { Cell, Fleet, Outcome, Player } from "@battleship/core";
import {
  DEFAULT_PASSWORD,
  makeClientMessage,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  Reader,
  type ServerMessage,
} from "@battleship/tcp/wire";
import type { Meter } from "../meter.ts";
import type { OpenDuel } from "./duel.ts";
import { openLine } from "./line.ts";

export function resultOf({ hit, sunk }: { readonly hit: boolean; readonly sunk: boolean }): Outcome["result"] {
  return sunk ? "sunk" : hit ? "hit" : "miss";
}

export function move(socket: Socket, { row, col }: Cell): void {
  socket.write(makeClientMessage({ tag: "move", row, col }));
}

/** Resolves at the `ok`. */
export function seatOverTcp(
  port: number,
  room: string,
  fleet: Fleet,
  onMessage: (message: ServerMessage) => void,
): Promise<Socket> {
  return new Promise((resolve) => {
    const reader = new Reader();
    let isWelcomed = false;
    const socket = openLine(port, (bytes) => {
      reader.push(Buffer.from(bytes));
      if (!isWelcomed) isWelcomed = reader.read(parseWelcome) !== undefined;
      for (let message = reader.read(parseServerMessage); message; message = reader.read(parseServerMessage)) {
        if (message.tag === "bye") throw new Error("a placement was refused");
        if (message.tag === "ok") resolve(socket);
        else onMessage(message);
      }
    });
    const hello = makeHello({ name: "load", password: `${DEFAULT_PASSWORD}?room=${room}`, role: "player" });
    socket.write(Buffer.concat([hello, makePlacement(fleet)]));
  });
}

/** `ownWaits` is told how long each player waited for the result of its own shot. */
export function tcpDuel(port: number, ownWaits?: Meter): OpenDuel {
  return async ({ room, fleets }, onResult) => {
    const firedAt = { 1: 0, 2: 0 };
    const hear = (me: Player) => (message: ServerMessage) => {
      if (message.tag !== "PlayerFires") return;
      if (message.player === me) ownWaits?.record(firedAt[me]);
      else onResult(resultOf(message));
    };
    const first = await seatOverTcp(port, room, fleets[0], hear(1));
    const second = await seatOverTcp(port, room, fleets[1], hear(2));
    return {
      fire(player, cell) {
        if (ownWaits) firedAt[player] = performance.now();
        move(player === 1 ? first : second, cell);
      },
      close() {
        first.destroy();
        second.destroy();
      },
    };
  };
}
