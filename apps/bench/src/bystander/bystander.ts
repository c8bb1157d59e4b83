// An ordinary player, in a process of its own so that making the load does not delay it. It reports its longest wait.
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getMatch, takeSeat } from "@battleship/client";
import { freshRoom } from "../duels/duel.ts";
import { move, seatOverTcp } from "../duels/tcp.ts";
import { makeScripts } from "../scripts.ts";

const PAUSE_MS = 5;
const SHOTS = 10;
const [tcpPort, httpPort] = process.argv.slice(2).map(Number);
const gateway = `http://127.0.0.1:${httpPort}`;
const scripts = makeScripts(1);
let longestMs = 0;

async function timed<Value>(work: () => Promise<Value>): Promise<Value> {
  await sleep(PAUSE_MS);
  const began = performance.now();
  const value = await work();
  longestMs = Math.max(longestMs, performance.now() - began);
  return value;
}

/** As a student's client does. */
async function fireOnNewConnection(url: string): Promise<void> {
  const [response] = await once(request(url, { method: "POST", agent: false }).end(), "response");
  if (response.resume().statusCode !== 200) throw new Error(`a shot was answered ${response.statusCode}`);
}

/** Joins, fires and looks, over both protocols. */
async function visit(): Promise<void> {
  for (const { fleets, shots } of scripts) {
    let onResult = (): void => {};
    const room = `bystander-${freshRoom()}`;
    const first = await timed(() =>
      seatOverTcp(tcpPort ?? 0, room, fleets[0], ({ tag }) => tag === "PlayerFires" && onResult()),
    );
    const second = await timed(() => seatOverTcp(tcpPort ?? 0, room, fleets[1], () => {}));
    const seat = await timed(() => takeSeat(gateway, { room, vs: "random" }));
    for (const [turn, shot] of shots.slice(0, SHOTS).entries()) {
      await timed(
        () =>
          new Promise<void>((resolve) => {
            onResult = resolve;
            move(turn % 2 ? second : first, shot);
          }),
      );
      await timed(() => seat.fire({ row: 0, col: turn }));
      await timed(() => fireOnNewConnection(`${seat.url}?x=${turn}&y=1`));
    }
    await timed(() => seat.state());
    await timed(() => getMatch(gateway, seat.match ?? ""));
    await timed(() => seat.leave());
    for (const socket of [first, second]) socket.destroy();
  }
}

let isWanted = true;
process.on("message", () => {
  isWanted = false;
});
await visit();
longestMs = 0;
process.send?.("ready");
while (isWanted) await visit();
process.send?.(longestMs, () => process.exit());
