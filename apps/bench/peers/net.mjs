// The floor: CSE 132's bytes on bare node:net. It trusts each message to come whole and right.
import { createServer } from "node:net";
import { announce, makeTarget, shoot } from "./referee.mjs";

const bytes = (...parts) =>
  Buffer.from(parts.flatMap((part) => (typeof part === "string" ? [0, part.length, ...Buffer.from(part)] : part)));
const tail = ({ hit, sunk, win }) => bytes(hit ? "hit" : "miss", sunk ? "sunk" : "notsunk", win ? "win" : "nowin");
const [FIRES, TURNS] = [bytes("PlayerFires"), [bytes("PlayerTurn", 1), bytes("PlayerTurn", 2)]];
const TAILS = [0, 1, 2, 3].map((level) => tail({ hit: level > 0, sunk: level > 1, win: level > 2 }));
const waiting = new Map();

const server = createServer({ noDelay: true }, (socket) => {
  socket
    .on("error", () => {})
    .once("data", (opening) => {
      const hello = opening.toString("latin1", 0, opening.length - 25);
      const fleet = [25, 20, 15, 10, 5]
        .map((back) => opening.subarray(-back))
        .map((ship) => ({ vertical: ship[0], row: ship[2], col: ship[4] }));
      const seats = waiting.get(hello) ?? [];
      const player = seats.push({ socket, target: makeTarget(fleet) });
      socket.write(bytes("floor", player, "config", [0, 10, 0, 10, 5, 5, 4, 3, 3, 2], "ok"));
      if (player === 1) waiting.set(hello, seats);
      else if (waiting.delete(hello)) for (const seat of seats) seat.socket.write(TURNS[0]);

      socket.on("data", (move) => {
        const { hit, sunk, win } = shoot(seats[2 - player].target, move[7], move[9]);
        const parts = [FIRES, Buffer.of(player), move.subarray(6, 10), TAILS[hit + sunk + win]];
        const result = Buffer.concat(win ? parts : [...parts, TURNS[2 - player]]);
        for (const seat of seats) seat.socket.write(result);
      });
    });
});

server.listen(0, "127.0.0.1", 4096, () => announce(server.address().port));
