// A small CSE 132 server that is right, except for what `quirks` asks of it.
import { createServer } from "node:net";
import { CLASSIC, checkFleet, checkTarget, landShot, makeBoard } from "@battleship/core";
import { listen } from "@battleship/sockets";
import {
  firesOf,
  helloParser,
  makeServerMessages,
  parseClientMessage,
  placementParser,
  Reader,
} from "@battleship/tcp/wire";
import { onTestFinished } from "vitest";

export async function startReferee(quirks = {}) {
  const { port, stop } = await openReferee(quirks);
  onTestFinished(stop);
  return port;
}

/** For concurrent tests, which cannot use `onTestFinished` and must stop it themselves. */
export async function openReferee(quirks) {
  const { rules = CLASSIC, bytes = (message) => makeServerMessages([message]), alter = (message) => message } = quirks;
  const sockets = [];
  let table = { isClosed: true };

  const server = createServer({ noDelay: true }, (socket) => {
    if (table.isClosed) table = { players: [], all: [], held: [], turn: quirks.firstTurn ?? 1, isClosed: false };
    sockets.push(socket);
    attend(socket, table);
  });
  function stop() {
    server.close();
    for (const socket of sockets) socket.end();
  }

  function attend(socket, at) {
    const me = { send: (message) => socket.write(bytes(alter(message, me), me)) };
    const tellAll = (message) => {
      for (const client of at.all) if (!quirks.omits?.(message, client, at)) client.send(message);
    };
    const turnAway = () => {
      at.isClosed = true;
      socket.end(makeServerMessages([{ tag: "bye" }]));
      if (quirks.diesOnBye) stop();
    };
    const reader = new Reader();
    let expected = [helloParser(), greet];
    socket.on("error", () => {}).on("close", () => Object.assign(at, { isClosed: at.isClosed || at.all.includes(me) }));
    socket.on("data", (chunk) => {
      if (quirks.needsWholeWrites && chunk.length === 1) return socket.destroy();
      reader.push(chunk);
      for (let message = reader.read(expected[0]); message; message = reader.read(expected[0])) expected[1](message);
    });

    function greet({ name, password, role }) {
      if (password !== "xyzzy" && !quirks.anyPassword) return turnAway();
      Object.assign(me, { name, number: role === "player" || quirks.noObservers ? at.players.push(me) : 0 });
      at.all.push(me);
      expected = me.number ? [placementParser(rules.ships.length), place] : [parseClientMessage, act];
      if (quirks.waitsForBoth && at.players.length < 2) return;
      for (const client of quirks.waitsForBoth ? at.all : [me]) {
        client.send({ tag: "welcome", server: "referee", role: client.number });
        client.send({ tag: "config", rules });
      }
    }

    function place(fleet) {
      const refusal = checkFleet(rules, fleet);
      if (refusal && !quirks.allows?.test(refusal.message)) return turnAway();
      Object.assign(me, { fleet, board: makeBoard(rules) }).send({ tag: "ok" });
      expected = [parseClientMessage, act];
      if (at.players.length === 2 && at.players.every((player) => player.fleet))
        tellAll({ tag: "PlayerTurn", player: at.turn });
    }

    function act(message) {
      if (message.tag === "message") {
        if (quirks.diesOnChat) stop();
        const relay = { tag: "broadcast", from: me.name, text: message.text };
        if (quirks.chat === "late") at.held.push(relay);
        else if (quirks.chat !== "never") tellAll(relay);
        return;
      }
      at.held.splice(0).forEach(tellAll);
      const { board, fleet } = at.players[2 - me.number];
      const cell = { row: message.row, col: message.col };
      const isBad = checkTarget(board, cell);
      if (isBad && quirks.hangsUpOnRepeat) return socket.end();
      const fires = firesOf(
        { ...(isBad ? { ...cell, result: "wasted" } : landShot(board, fleet, cell)), player: me.number },
        board.hitsLeft === 0,
      );
      tellAll(fires);
      if (!(fires.hit && quirks.againAfterHit)) at.turn = 3 - at.turn;
      if (!fires.win || quirks.turnAfterWin) tellAll({ tag: "PlayerTurn", player: at.turn });
      at.isClosed = fires.win;
      if (fires.win && quirks.oneGame) stop();
    }
  }

  return { port: await listen(server, 0, "127.0.0.1", ""), stop };
}
