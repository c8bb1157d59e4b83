// The peers' own client libraries, behind the two shapes that the load uses: a duel and a crowd.
import { Client } from "colyseus.js";
import { io } from "socket.io-client";

async function ioClient(port, auth) {
  const socket = io(`http://127.0.0.1:${port}`, {
    auth,
    transports: ["websocket"],
    forceNew: true,
    reconnection: false,
  });
  await new Promise((resolve, reject) => socket.once("connect", resolve).once("connect_error", reject));
  return {
    on: (type, listener) => socket.on(type, listener),
    send: (type, body) => socket.emit(type, body),
    close: () => socket.close(),
  };
}

async function colyseusClient(port, enter) {
  const room = await enter(new Client(`ws://127.0.0.1:${port}`));
  return {
    id: room.roomId,
    on: (type, listener) => room.onMessage(type, listener),
    send: (type, body) => room.send(type, body),
    close: () => room.leave(),
  };
}

const JOINERS = {
  "socket-io": (port, room, fleet) => ioClient(port, { room, fleet }),
  colyseus: (port, _room, fleet, first) =>
    colyseusClient(port, (client) =>
      first ? client.joinById(first.id, { fleet }) : client.create(fleet ? "match" : "stands", { fleet }),
    ),
};

export async function openDuel(peer, port, { room, fleets }, onResult) {
  const first = await JOINERS[peer](port, room, fleets[0]);
  const players = [first, await JOINERS[peer](port, room, fleets[1], first)];
  for (const [seat, player] of players.entries()) {
    player.on(
      "fires",
      ({ player: shooter, hit, sunk }) => shooter !== seat + 1 && onResult(sunk ? "sunk" : hit ? "hit" : "miss"),
    );
  }
  return {
    fire: (player, { row, col }) => players[player - 1].send("move", { row, col }),
    close: () => players.map((player) => player.close()),
  };
}

export async function openCrowd(peer, port, size, isBatched, onEvents) {
  const first = await JOINERS[peer](port, "stands");
  const crowd = [first];
  while (crowd.length < size) crowd.push(await JOINERS[peer](port, "stands", undefined, first));
  for (const member of crowd) member.on("events", (message) => onEvents(isBatched ? message : [message]));
  return {
    burst: (events) => first.send("burst", { events, isBatched }),
    close: () => crowd.map((member) => member.close()),
  };
}
