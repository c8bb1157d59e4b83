import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { announce, makeTarget, shoot } from "./referee.mjs";

class Match extends Room {
  maxClients = 2;
  targets = [];
  turn = 0;

  onCreate() {
    // Plain messages need no state patches, and without that timer Colyseus is at its cheapest.
    this.setPatchRate(null);
    this.onMessage("move", (client, { row, col }) => {
      if (this.clients[this.turn] !== client) return;
      this.turn = 1 - this.turn;
      this.broadcast("fires", { player: 2 - this.turn, row, col, ...shoot(this.targets[this.turn], row, col) });
    });
  }

  onJoin(_client, { fleet }) {
    this.targets.push(makeTarget(fleet));
  }
}

class Stands extends Room {
  onCreate() {
    this.setPatchRate(null);
    this.onMessage("burst", (_client, { events, isBatched }) => {
      for (const message of isBatched ? [events] : events) this.broadcast("events", message);
    });
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define("match", Match);
server.define("stands", Stands);
await server.listen(0, "127.0.0.1", 4096);
announce(transport.server.address().port);
