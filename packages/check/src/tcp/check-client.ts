import {
  type Board,
  type Cell,
  checkFleet,
  checkTarget,
  type Fleet,
  landShot,
  makeBoard,
  type Player,
  type Rules,
  shipCells,
} from "@battleship/core";
import { Scratch } from "@battleship/programs";
import {
  type ClientMessage,
  firesOf,
  helloParser,
  makeServerMessages,
  parseClientMessage,
  parseServerMessage,
  parseWelcome,
  placementParser,
  type ServerMessage,
} from "@battleship/tcp/wire";
import { attempt, Breach, type Case, type Findings } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { openReception } from "../reception.ts";
import { SWAPPED } from "./causes.ts";
import { spreadFleet } from "./game.ts";
import { Line } from "./line.ts";

export const TCP_CLIENT_CASES = {
  hello: { requirement: "The client sends its name, the password and 1 to play." },
  password: { requirement: "The password is the agreed one." },
  placement: { requirement: "It places every ship of the config on the board, with no overlap." },
  move: { requirement: 'It answers its "PlayerTurn" with one "move".' },
  "waits-for-turn": { requirement: "It moves only on its own turn." },
  "fresh-cells": { requirement: "It fires on the board, and at no cell twice.", isConvention: true },
  broadcast: { requirement: 'It plays on after a "broadcast".' },
  "non-ascii": { requirement: "It plays on after text in modified UTF-8." },
  "split-writes": { requirement: "It reads messages that come a byte at a time." },
} satisfies Record<string, Case>;

type ClientCase = keyof typeof TCP_CLIENT_CASES;

/** Not square, so that swapped rows and columns show. */
const RULES: Rules = { rows: 15, cols: 20, ships: [5, 4, 3, 3, 2] };
const [CHECKER, CLIENT] = [1, 2] as const;
/** How long the client is given to move out of turn. */
const TEMPTATION_MS = 250;
const MOVE = '"move", row (short), column (short)';
/** The risky cases come late, each before one of the client's turns. */
const TRIALS: Partial<Record<number, ClientCase>> = { 10: "broadcast", 12: "split-writes", 14: "non-ascii" };

export async function checkTcpClient(findings: Findings<ClientCase>, options: CheckOptions): Promise<void> {
  const { project } = options;
  const reception = await openReception(options);
  const scratch = project && new Scratch(project.folder);
  const copy = scratch?.start(project?.tcpClient ?? "", { name: "player", host: "127.0.0.1", port: reception.port });
  try {
    const socket = await reception.next(copy);
    const line = new Line(socket, options.timeoutMs, copy);
    await attempt(async () => play(line, findings, await greet(line, findings, options.password)));
    await line.finish();
    if (copy?.hasFailed && copy.lastWords) findings.remarks.push(copy.lastWords);
  } finally {
    reception.close();
    await scratch?.close();
  }
}

function send(line: Line, ...messages: ServerMessage[]): void {
  line.send(parseServerMessage, makeServerMessages(messages));
}

async function greet(line: Line, findings: Findings<ClientCase>, password: string): Promise<Fleet> {
  const layout = "name (string), password (string), role (byte)";
  const hello = await findings.during("hello", async () => {
    const greeting = await line.take(helloParser(), layout);
    if (greeting.role === "player") return greeting;
    throw new Breach(await line.against("the role is 0, which is an observer's", layout));
  });
  const isRight = hello.password.split("?")[0] === password;
  findings.judge(
    "password",
    !isRight && (await line.against("the password is another", JSON.stringify(password), "the name comes first")),
  );
  line.send(parseWelcome, makeServerMessages([{ tag: "welcome", server: "battleship check", role: CLIENT }]));
  send(line, { tag: "config", rules: RULES });

  return findings.during("placement", async () => {
    const expected = "for each of the 5 ships: orientation (byte), row (short), column (short)";
    const fleet = await line.take(placementParser(RULES.ships.length), expected);
    const refusal = checkFleet(RULES, fleet);
    if (!refusal) return fleet;
    const isSwapped = [false, true].some(
      (flip) =>
        !checkFleet(
          RULES,
          fleet.map(({ row, col, vertical }) => ({ row: col, col: row, vertical: vertical !== flip })),
        ),
    );
    const evidence = await line.against(
      `on ${RULES.rows} rows and ${RULES.cols} columns, ${refusal.message}`,
      expected,
      isSwapped ? SWAPPED : undefined,
    );
    send(line, { tag: "bye" });
    throw new Breach(evidence);
  });
}

/** The checker moves first and never misses, so the match is 17 turns long whatever the client does. */
async function play(line: Line, findings: Findings<ClientCase>, fleet: Fleet): Promise<void> {
  const own = { fleet: spreadFleet(RULES, 1), board: makeBoard(RULES) };
  const theirs = { fleet, board: makeBoard(RULES) };
  const fire = (player: Player, side: { fleet: Fleet; board: Board }, cell: Cell): ServerMessage => {
    const shot = checkTarget(side.board, cell)
      ? ({ ...cell, result: "wasted" } as const)
      : landShot(side.board, side.fleet, cell);
    return firesOf({ ...shot, player }, side.board.hitsLeft === 0);
  };

  send(line, { tag: "ok" });
  const cells = [...fleet.keys()].flatMap((ship) => shipCells(RULES, fleet, ship));
  for (const [round, cell] of cells.entries()) {
    send(line, { tag: "PlayerTurn", player: CHECKER });
    const early = await findings.during("move", () =>
      nextMove(line, line.deadline(round < 2 ? TEMPTATION_MS : 0), false),
    );
    if (early) {
      findings.judge(
        "waits-for-turn",
        await line.against(
          "it moved on the other player's turn",
          "nothing but chat",
          'the player byte of "PlayerTurn" is not looked at',
        ),
      );
    } else if (round > 0) findings.judge("waits-for-turn");
    send(line, fire(CHECKER, theirs, cell));
    if (theirs.board.hitsLeft === 0) return;

    const wanted = TRIALS[round];
    const name = wanted && findings.wants(wanted) ? wanted : "move";
    const text = name === "non-ascii" ? "café ✓ 🚢 \0" : "ahoy there";
    const chat: ServerMessage[] = name === "move" ? [] : [{ tag: "broadcast", from: "checker", text }];
    const turn = makeServerMessages([...(name === "split-writes" ? [] : chat), { tag: "PlayerTurn", player: CLIENT }]);
    if (name === "split-writes") await line.trickle(parseServerMessage, turn);
    else line.send(parseServerMessage, turn);
    const move = (await findings.during(name, () => nextMove(line, line.deadline(), true))) ?? cell;
    const bad = checkTarget(own.board, move);
    findings.judge(
      "fresh-cells",
      bad && {
        problem: `row ${move.row}, column ${move.col}: ${bad.message}`,
        cause: move.row >= RULES.rows && move.row < RULES.cols ? SWAPPED : undefined,
      },
    );
    send(line, fire(CLIENT, own, move));
  }
}

/** Chat is legal at any time, and is passed over. */
async function nextMove(line: Line, deadline: number, isDue: boolean): Promise<Cell | undefined> {
  let message: ClientMessage | undefined;
  do {
    message = await (isDue
      ? line.take(parseClientMessage, MOVE, deadline)
      : line.poll(parseClientMessage, MOVE, deadline));
    if (isDue && message?.tag === "message" && Date.now() > deadline)
      throw new Breach({ problem: "only chat came", expected: MOVE });
  } while (message?.tag === "message");
  return message && { row: message.row, col: message.col };
}
