import { CLASSIC, randomFleet, type Shot, seededRandom } from "@battleship/core";
import {
  DEFAULT_PASSWORD,
  makeHello,
  makePlacement,
  parseServerMessage,
  parseWelcome,
  Reader,
  type ServerMessage,
} from "@battleship/tcp/wire";
import { openLine } from "../duels/line.ts";
import { move, resultOf } from "../duels/tcp.ts";
import { volley } from "../scripts.ts";

// The gateway picks the opponent. All entrants have one fleet, so that each answer can still be checked.
const random = seededRandom(1);
const FLEET = randomFleet(CLASSIC, random);
const VOLLEYS = Array.from({ length: 500 }, () => volley(CLASSIC, FLEET, random, 1));

/** Plays so many matches as a CSE 132 client does, each on a new connection with the code as its name. Gives its wins. */
export async function playEntry(port: number, code: string, matches: number, paceMs = 0): Promise<number> {
  let wins = 0;
  for (let played = 0; played < matches; played++) {
    if (await playMatch(port, code, VOLLEYS[Math.floor(random() * VOLLEYS.length)] ?? [], paceMs)) wins++;
  }
  return wins;
}

/** Says whether the entrant won. */
function playMatch(port: number, code: string, shots: readonly Shot[], paceMs: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const reader = new Reader();
    let me: number | undefined;
    let fired = 0;

    function hear(message: ServerMessage): void {
      const shot = shots[fired];
      if (message.tag === "PlayerTurn" && message.player === me && shot) {
        if (paceMs > 0) setTimeout(move, paceMs, socket, shot);
        else move(socket, shot);
      }
      if (message.tag !== "PlayerFires") return;
      if (message.player === me && resultOf(message) !== shots[fired++]?.result)
        reject(new Error(`shot ${fired} was answered ${resultOf(message)}, not ${shot?.result}`));
      if (!message.win) return;
      socket.destroy();
      resolve(message.player === me);
    }

    const socket = openLine(port, (bytes) => {
      reader.push(Buffer.from(bytes));
      const welcome = me === undefined ? reader.read(parseWelcome) : undefined;
      if (welcome?.tag === "welcome") me = welcome.role;
      for (let message = reader.read(parseServerMessage); message; message = reader.read(parseServerMessage)) {
        hear(message);
      }
    });
    socket.on("error", reject).on("end", () => reject(new Error("the gateway closed a connection before a win")));
    const hello = makeHello({ name: code, password: DEFAULT_PASSWORD, role: "player" });
    socket.write(Buffer.concat([hello, makePlacement(FLEET)]));
  });
}
