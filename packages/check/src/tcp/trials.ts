// The riskier cases that are tried in the middle of a match.
import { opponentOf } from "@battleship/core";
import { makeClientMessage, makeServerMessages, parseClientMessage, parseServerMessage } from "@battleship/tcp/wire";
import { Breach } from "../findings.ts";
import { PLAIN_UTF8 } from "./causes.ts";
import type { Game } from "./game.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import type { Visitor } from "./visitor.ts";

export interface Trial {
  readonly cases: readonly ServerCase[];
  run(game: Game, findings: ServerFindings): Promise<void>;
}

const STORM_LINES = 15;

function say({ line }: Visitor, text: string): void {
  line.send(parseClientMessage, makeClientMessage({ tag: "message", text }));
}

async function stall(game: Game, moves: number, as: ServerCase): Promise<void> {
  for (let move = 0; move < moves && !game.isOver; move++) await game.move(game.aim("water"), as);
}

/** Has the player who is not on turn speak, and grades the relay as the lab does. */
async function relay(
  game: Game,
  mark: string,
  text: string,
  as: ServerCase,
  patient: boolean,
): Promise<"at once" | "eventually" | undefined> {
  const speaker = game.sides[opponentOf(game.turn)].visitor;
  const allHear = async (deadline: number): Promise<Visitor[]> => {
    const lines = await Promise.all(game.visitors.map((visitor) => visitor.hear(mark, deadline)));
    return game.visitors.filter((_, index) => lines[index]);
  };
  say(speaker, text);
  const isAtOnce = patient && (await allHear(speaker.line.deadline())).length === 2;
  if (!isAtOnce) await stall(game, 3, as);
  const hearers = await allHear(speaker.line.deadline(patient ? 300 : undefined));
  if (hearers.length === 0) return undefined;

  const expected = makeServerMessages([{ tag: "broadcast", from: speaker.name, text }]);
  for (const visitor of game.visitors) {
    const heard = visitor.heard.find((line) => line.text.includes(mark));
    if (heard?.from === speaker.name && heard.text === text) continue;
    const came = heard && makeServerMessages([{ tag: "broadcast", ...heard }]);
    const problem = heard
      ? "the name or the text was changed"
      : `${visitor === speaker ? "the sender" : "the other player"} got no broadcast`;
    throw new Breach(
      speaker.line.compare(problem, parseServerMessage, expected, came, as === "non-ascii" ? PLAIN_UTF8 : undefined),
    );
  }
  return isAtOnce ? "at once" : "eventually";
}

async function tryChat(game: Game, findings: ServerFindings): Promise<void> {
  const grade = await findings.during("chat", () => relay(game, "ahoy", "ahoy there", "chat", true));
  findings.remarks.push(`Chat is ${grade ? `relayed ${grade}` : "not relayed"}.`);
  const sent = '"message", "ahoy there", from the player who was not on turn';
  if (!grade) {
    findings.judge("chat", {
      problem: "no broadcast came, not even after three more moves",
      sent,
      expected: '"broadcast" to both players',
      came: "nothing",
    });
    for (const name of ["chat-at-once", "non-ascii", "whole-messages"] as const)
      findings.skip(name, "it needs chat to be relayed");
    return;
  }
  const cause = "the server reads only from the player on turn: give each connection a thread";
  findings.judge(
    "chat-at-once",
    grade !== "at once" && { problem: "the broadcast came only after further moves", sent, cause },
  );

  await findings.during("non-ascii", async () => {
    const text = "caf: é ✓ 🚢 \0 end";
    if (await relay(game, "caf:", text, "non-ascii", grade === "at once")) return;
    throw new Breach({
      problem: "ASCII chat was relayed and this was not",
      sent: JSON.stringify(text),
      cause: PLAIN_UTF8,
    });
  });
  await findings.during("whole-messages", async () => {
    for (let round = 0; round < 4 && !game.isOver; round++) {
      for (const visitor of game.visitors) for (let line = 0; line < STORM_LINES; line++) say(visitor, `line ${line}`);
      await stall(game, 1, "whole-messages");
    }
  });
}

export const TRIALS: readonly Trial[] = [
  {
    cases: ["split-writes"],
    run: (game, findings) => findings.during("split-writes", () => stall(game, 1, "split-writes")),
  },
  { cases: ["chat", "chat-at-once", "non-ascii", "whole-messages"], run: tryChat },
];

export const REPEATED_MOVE: Trial = {
  cases: ["repeated-move"],
  run: (game, findings) =>
    findings.during("repeated-move", async () => {
      await stall(game, 2, "repeated-move");
      const [earlier] = game.target.board.shots;
      if (earlier && !game.isOver) await game.move(earlier, "repeated-move");
    }),
};
