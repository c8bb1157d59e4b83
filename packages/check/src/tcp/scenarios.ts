// Each scenario is one match, or the start of one, on a server that is waiting for players.
import type { Fleet, Rules } from "@battleship/core";
import { makeServerMessages, parseServerMessage, parseWelcome, type ServerMessage } from "@battleship/tcp/wire";
import { Breach } from "../findings.ts";
import { type CheckState, Game } from "./game.ts";
import { spreadFleet } from "./referee.ts";
import { GAME_CASES, type ServerCase } from "./server-cases.ts";
import { type TestClient, WELCOME } from "./test-client.ts";
import type { Trial } from "./trials.ts";

export type Connect = (name: string, hello?: { role?: "observer"; password?: string }) => Promise<TestClient>;

export interface Scenario {
  readonly cases: readonly ServerCase[];
  /** If the main game stopped on one of these, this scenario would only stop there too. */
  readonly needs: readonly ServerCase[];
  run(connect: Connect, state: CheckState): Promise<void>;
}

const A_MATCH: readonly ServerCase[] = ["handshake", "roles", "config", "placement", "turns", "result"];

async function twoPlayers(connect: Connect): Promise<TestClient[]> {
  return [await connect("ada"), await connect("grace")];
}

export function mainGame(trials: readonly Trial[]): Scenario {
  return {
    needs: [],
    cases: [...GAME_CASES, "turn-order", ...trials.flatMap(({ cases }) => cases)],
    async run(connect, state) {
      const { findings } = state;
      const game = await Game.begin(state, await twoPlayers(connect));
      for (let miss = 0; miss < 2 && !game.isOver; miss++) await game.move(game.aim("water"));
      while (!game.isOver && game.target.board.hitsLeft > 1) await game.move(game.aim("ship"));
      for (const trial of trials) if (!game.isOver && findings.wants(...trial.cases)) await trial.run(game, findings);
      while (!game.isOver) await game.move(game.aim("ship"));
    },
  };
}

export function trialGame({ cases, run }: Trial): Scenario {
  const [name = "chat"] = cases;
  return {
    cases,
    needs: A_MATCH,
    async run(connect, state) {
      const { findings } = state;
      const clients = await twoPlayers(connect);
      await run(await findings.during(name, () => Game.begin(state, clients, name)), findings);
    },
  };
}

export const OBSERVER: Scenario = {
  cases: ["observer"],
  needs: A_MATCH,
  async run(connect, state) {
    const { findings } = state;
    const observer = await connect("watcher", { role: "observer" });
    await findings.during("observer", async () => {
      // Some servers greet nobody until both players are there, so it is no fault if this short wait brings nothing.
      const early = await observer.connection.poll(parseWelcome, WELCOME, observer.connection.deadline(300));
      const asObserver = async (role: number): Promise<void> => {
        if (role !== 0)
          throw new Breach(
            await observer.connection.against(
              `the observer was told ${role}`,
              "role 0",
              "the role byte of the hello is not looked at",
            ),
          );
      };
      if (early) await asObserver(early.tag === "welcome" ? early.role : -1);
      const players = await twoPlayers(connect);
      const [game] = await Promise.all([
        Game.begin(state, players, "observer"),
        early ?? observer.welcome().then(asObserver),
      ]);
      const fires = await game.move(game.aim("ship"), "observer");
      // Whether an observer gets a config and an ok is left open, so they are passed over.
      const expected = makeServerMessages([fires]);
      const deadline = observer.connection.deadline();
      const next = (): Promise<ServerMessage> =>
        observer.connection.take(parseServerMessage, "the messages that the players got", deadline);
      const seen = [await next()];
      while (seen.at(-1)?.tag !== "PlayerFires" && seen.length < 100) seen.push(await next());
      if (!makeServerMessages(seen.slice(-1)).equals(expected)) {
        throw new Breach(
          await observer.connection.against("the observer got another result than the players", expected),
        );
      }
      if (!seen.some(({ tag }) => tag === "PlayerTurn"))
        throw new Breach({ problem: 'the observer got no "PlayerTurn"' });
    });
  },
};

function badPlacement(name: ServerCase, spoil: (fleet: Fleet, rules: Rules) => Fleet | undefined): Scenario {
  return {
    cases: [name],
    needs: ["handshake", "roles", "config", "placement"],
    async run(connect, state) {
      const { findings } = state;
      const clients = await twoPlayers(connect);
      // The second player is there only for a server that waits for two. What happens to it is not judged.
      const placings = clients.map(async (client, index) => {
        await client.welcome();
        const rules = await client.config();
        const fleet = spreadFleet(rules, 1);
        const placed = index === 0 ? spoil(fleet, rules) : fleet;
        if (!placed) return findings.note(name, { problem: "with one ship, nothing can overlap" });
        client.place(placed);
        if (index === 0) await client.expect("bye", "the placement is not checked for this");
      });
      placings[1]?.catch(() => undefined);
      await findings.during(name, async () => placings[0]);
    },
  };
}

/** The shortest ship is laid along the longest, so that overlapping is all that is wrong. */
export const OVERLAP = badPlacement("placement-overlap", (fleet, { ships }) => {
  const longest = ships.indexOf(Math.max(...ships));
  const other = ships.findIndex((_, ship) => ship !== longest);
  const onTop = fleet[longest];
  return other < 0 || !onTop ? undefined : fleet.with(other, onTop);
});

export const OFF_BOARD = badPlacement("placement-off-board", (fleet, { cols, ships }) =>
  fleet.with(0, { row: fleet[0]?.row ?? 0, col: cols - (ships[0] ?? 1) + 1, vertical: false }),
);

export const PASSWORD: Scenario = {
  cases: ["password"],
  needs: ["handshake", "roles"],
  async run(connect, state) {
    const { findings } = state;
    const { connection } = await connect("intruder", { password: "not the password" });
    await findings.during("password", async () => {
      const refusal = '"bye", or the close';
      const early = await connection.poll(parseWelcome, refusal, connection.deadline(300));
      // A server may look at passwords only once it has two clients, or may stop after a refusal.
      if (early?.tag !== "bye" && !connection.isEnded) await connect("ada").catch(() => undefined);
      const welcome = early ?? (await connection.poll(parseWelcome, refusal));
      const next =
        welcome?.tag === "welcome" && welcome.role !== 0 && (await connection.poll(parseServerMessage, refusal));
      if (next && next.tag === "config")
        throw new Breach(
          await connection.against(
            "it was welcomed as a player and sent the config",
            refusal,
            "the password is read and never compared",
          ),
        );
      if (welcome?.tag !== "bye")
        findings.note("password", { problem: 'it was kept out, though not with "bye" in place of the welcome' });
      // A close with no reply may be a refusal or a server that has stopped. A second client shows which it is.
      if (!connection.hasHeardAnything)
        await connect("grace").then(
          (other) => other.connection.poll(parseWelcome, WELCOME),
          () => undefined,
        );
    });
  },
};
