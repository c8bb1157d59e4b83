import { createServer } from "node:http";
import { Server } from "socket.io";
import { announce, makeTarget, shoot } from "./referee.mjs";

const http = createServer();
const io = new Server(http, { transports: ["websocket"] });
const matches = new Map();

io.on("connection", (socket) => {
  const { room, fleet } = socket.handshake.auth;
  socket.join(room);
  socket.on("burst", ({ events, isBatched }) => {
    for (const message of isBatched ? [events] : events) io.to(room).emit("events", message);
  });
  if (!fleet) return;

  const match = matches.get(room) ?? { targets: [], turn: 0 };
  const seat = match.targets.push(makeTarget(fleet)) - 1;
  matches.set(room, match);
  socket.on("disconnect", () => matches.delete(room));
  socket.on("move", ({ row, col }) => {
    if (match.turn !== seat) return;
    match.turn = 1 - seat;
    io.to(room).emit("fires", { player: seat + 1, row, col, ...shoot(match.targets[match.turn], row, col) });
  });
});

http.listen(0, "127.0.0.1", 4096, () => announce(http.address().port));
