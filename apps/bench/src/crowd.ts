import { once } from "node:events";
import { allCells, CLASSIC, type MatchEvent, randomFleet } from "@battleship/core";
import { WebSocket } from "ws";
import type { Duel } from "./duels/duel.ts";
import { tcpDuel } from "./duels/tcp.ts";
import type { Meter } from "./meter.ts";
import type { Crowd } from "./peer-clients.ts";
import type { Server } from "./servers.ts";

export const CROWD_SIZE = 1000;
const BURST = 20;

export type OpenCrowd = (onEvents: (events: MatchEvent[]) => void) => Promise<Crowd>;

/** The gateway's bursts are real shots, one in each of twenty matches, and go through the journal. */
export function gatewayCrowd({ tcpPort, httpPort }: Server): OpenCrowd {
  return async (onEvents) => {
    const room = "stands";
    const fleet = randomFleet(CLASSIC, Math.random);
    const duels: Duel[] = [];
    while (duels.length < BURST) duels.push(await tcpDuel(tcpPort)({ room, fleets: [fleet, fleet] }, () => {}));
    const sockets: WebSocket[] = [];
    while (sockets.length < CROWD_SIZE) {
      const socket = new WebSocket(`ws://127.0.0.1:${httpPort}/feed?room=${room}`);
      sockets.push(socket.on("message", (frame) => onEvents(JSON.parse(String(frame)))));
      await once(socket, "open");
    }
    // Repeated cells keep the matches alive for as long as the run takes, and are events like any other.
    const cells = allCells({ rows: 1, cols: 10 });
    let turn = 0;
    return {
      burst() {
        for (const duel of duels) duel.fire(turn % 2 ? 2 : 1, cells[(turn >> 1) % cells.length] ?? { row: 0, col: 0 });
        turn++;
      },
      close() {
        for (const socket of sockets) socket.terminate();
        for (const duel of duels) duel.close();
      },
    };
  };
}

/** Sends burst after burst, each once the whole crowd has all of the one before. */
export async function gatherCrowd(open: OpenCrowd): Promise<(meter: Meter) => Promise<void>> {
  let [seq, missing] = [1, 0];
  let onAllArrived = (): void => {};
  const crowd = await open((events) => {
    for (const event of events) {
      if (event.type !== "shot") continue;
      if (event.seq !== seq) throw new Error(`a spectator got event ${event.seq} in burst ${seq}`);
      if (--missing === 0) onAllArrived();
    }
  });
  return async (meter) => {
    while (meter.isRunning) {
      const sentAt = performance.now();
      const shot = { seq: ++seq, at: Date.now(), type: "shot", player: 1, row: 5, col: 7, result: "miss" } as const;
      missing = BURST * CROWD_SIZE;
      await new Promise<void>((resolve) => {
        onAllArrived = resolve;
        crowd.burst(Array.from({ length: BURST }, (_, match) => ({ match: `${match}`.padStart(22, "m"), ...shot })));
      });
      meter.record(sentAt, BURST * CROWD_SIZE);
    }
    crowd.close();
  };
}
