// The riskier cases that are tried in the middle of a match.
import { makeClientMessage, makeServerMessages, parseClientMessage, parseServerMessage } from "@battleship/tcp/wire";
import { Breach, type Evidence } from "../findings.ts";
import { PLAIN_UTF8 } from "./causes.ts";
import type { Game } from "./game.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import type { TestClient } from "./test-client.ts";

export interface Trial {
  readonly cases: readonly ServerCase[];
  run(game: Game, findings: ServerFindings): Promise<void>;
}

const STORM_LINES = 15;
const LAG_MS = 300;

function say({ connection }: TestClient, text: string): void {
  connection.send(parseClientMessage, makeClientMessage({ tag: "message", text }));
}

async function fireAtWater(game: Game, moves: number, blamed: ServerCase): Promise<void> {
  for (let move = 0; move < moves && !game.isOver; move++) await game.move(game.aim("water"), blamed);
}

interface Relay {
  /** When the other player heard it. */
  readonly grade: "at once" | "eventually" | undefined;
  /** What was wrong with the broadcast, or with who got it. */
  readonly fault?: Evidence | undefined;
  readonly timedOut?: boolean | undefined;
}

/** Has the player who is not on turn speak, and grades the relay as the lab does. */
async function relay(game: Game, mark: string, text: string, blamed: ServerCase, mayBeAtOnce: boolean): Promise<Relay> {
  const [speaker, listener] = [game.target.client, game.sides[game.turn].client];
  say(speaker, text);
  const early = mayBeAtOnce ? await listener.awaitChat(mark) : "never";
  if (early !== "heard") await fireAtWater(game, 3, blamed);
  // By now a server that relays at all has done so, unless a thread of its own lags.
  const isHeard = (await listener.hear(mark, listener.connection.deadline(LAG_MS))) !== undefined;
  const grade = isHeard ? (early === "heard" ? "at once" : "eventually") : undefined;
  if (!grade) return { grade, timedOut: early === "late" || undefined };
  const echo = await speaker.awaitChat(mark);
  const timedOut = early === "late" || echo === "late" || undefined;

  const expected = makeServerMessages([{ tag: "broadcast", from: speaker.name, text }]);
  for (const client of [listener, speaker]) {
    const heard = client.heard.find((line) => line.text.includes(mark));
    // Only the case `chat` judges who gets a broadcast and under what name. The other cases judge its text.
    const isRight =
      blamed === "chat" ? heard?.from === speaker.name && heard.text === text : heard?.text.includes(text) !== false;
    if (isRight) continue;
    const came = heard && makeServerMessages([{ tag: "broadcast", ...heard }]);
    const problem = heard ? "the name or the text was changed" : "the sender got no broadcast";
    const fault = speaker.connection.compare(
      problem,
      parseServerMessage,
      expected,
      came,
      blamed === "non-ascii" ? PLAIN_UTF8 : undefined,
    );
    return { grade, timedOut, fault: { ...fault, timedOut } };
  }
  return { grade, timedOut };
}

async function tryChat(game: Game, findings: ServerFindings): Promise<void> {
  const { grade, fault, timedOut } = await findings.during("chat", () =>
    relay(game, "ahoy", "ahoy there", "chat", true),
  );
  findings.judge("chat", fault);
  findings.remarks.push(`Chat is ${grade ? `relayed ${grade}` : "not relayed"}.`);
  const sent = '"message", "ahoy there", from the player who was not on turn';
  if (!grade) {
    const problem = "no broadcast came, not even after three more moves";
    findings.judge("chat", { problem, sent, expected: '"broadcast" to both players', came: "nothing", timedOut });
    for (const name of ["chat-at-once", "non-ascii", "whole-messages"] as const)
      findings.skip(name, "it needs chat to be relayed");
    return;
  }
  const cause = "the server reads only from the player on turn: give each connection a thread";
  findings.judge(
    "chat-at-once",
    grade !== "at once" && { problem: "the broadcast came only after further moves", sent, cause, timedOut },
  );

  await findings.during("non-ascii", async () => {
    const text = "caf: é ✓ 🚢 \0 end";
    const relayed = await relay(game, "caf:", text, "non-ascii", grade === "at once");
    if (relayed.grade) return findings.judge("non-ascii", relayed.fault);
    const problem = "ASCII chat was relayed and this was not";
    throw new Breach({ problem, sent: JSON.stringify(text), cause: PLAIN_UTF8, timedOut: relayed.timedOut });
  });
  if (!findings.wants("whole-messages")) return;
  await findings.during("whole-messages", async () => {
    for (let round = 0; round < 4 && !game.isOver; round++) {
      for (const client of game.clients) for (let line = 0; line < STORM_LINES; line++) say(client, `line ${line}`);
      await fireAtWater(game, 1, "whole-messages");
    }
  });
}

export const TRIALS: readonly Trial[] = [
  {
    cases: ["split-writes"],
    run: (game, findings) => findings.during("split-writes", () => fireAtWater(game, 1, "split-writes")),
  },
  { cases: ["chat", "chat-at-once", "non-ascii", "whole-messages"], run: tryChat },
];

export const REPEATED_MOVE: Trial = {
  cases: ["repeated-move"],
  run: (game, findings) =>
    findings.during("repeated-move", async () => {
      await fireAtWater(game, 2, "repeated-move");
      const [earlier] = game.target.board.shots;
      if (earlier && !game.isOver) await game.move(earlier, "repeated-move");
    }),
};
