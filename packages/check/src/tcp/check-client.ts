import { type Cell, checkFleet, checkTarget, type Fleet, makeBoard, type Rules } from "@battleship/core";
import { Scratch } from "@battleship/programs";
import {
  type ClientMessage,
  helloParser,
  makeServerMessages,
  parseClientMessage,
  parseServerMessage,
  parseWelcome,
  placementParser,
  type ServerMessage,
} from "@battleship/tcp/wire";
import { openClientPort } from "../client-port.ts";
import { attempt, Breach, type Findings } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { SWAPPED } from "./causes.ts";
import type { ClientCase } from "./client-cases.ts";
import { Connection } from "./connection.ts";
import { cellsOfFleet, refereeMove, spreadFleet } from "./referee.ts";

/** Not square, so that swapped rows and columns show. */
const RULES: Rules = { rows: 15, cols: 20, ships: [5, 4, 3, 3, 2] };
const [CHECKER, CLIENT] = [1, 2] as const;
/** How long the client is given to move out of turn. */
const OUT_OF_TURN_MS = 250;
const MOVE = '"move", row (short), column (short)';
/** The risky cases come late, each before one of the client's turns. */
const TRIALS: Partial<Record<number, ClientCase>> = { 10: "broadcast", 12: "split-writes", 14: "non-ascii" };

export async function checkTcpClient(findings: Findings<ClientCase>, options: CheckOptions): Promise<void> {
  const { project } = options;
  const clientPort = await openClientPort(options);
  const scratch = project && new Scratch(project.folder);
  const copy = scratch?.start(project?.tcpClient ?? "", { name: "player", host: "127.0.0.1", port: clientPort.port });
  try {
    const socket = await clientPort.next(copy);
    const connection = new Connection(socket, options.timeoutMs, copy);
    await attempt(async () => play(connection, findings, await greet(connection, findings, options.password)));
    await connection.finish();
    if (copy?.hasFailed && copy.lastWords) findings.remarks.push(copy.lastWords);
  } finally {
    clientPort.close();
    await scratch?.close();
  }
}

function send(connection: Connection, ...messages: ServerMessage[]): void {
  connection.send(parseServerMessage, makeServerMessages(messages));
}

async function greet(connection: Connection, findings: Findings<ClientCase>, password: string): Promise<Fleet> {
  const layout = "name (string), password (string), role (byte)";
  const hello = await findings.during("hello", async () => {
    const greeting = await connection.take(helloParser(), layout);
    if (greeting.role === "player") return greeting;
    throw new Breach(await connection.against("the role is 0, which is an observer's", layout));
  });
  const isRight = hello.password.split("?")[0] === password;
  findings.judge(
    "password",
    !isRight && (await connection.against("the password is another", JSON.stringify(password), "the name comes first")),
  );
  connection.send(parseWelcome, makeServerMessages([{ tag: "welcome", server: "battleship check", role: CLIENT }]));
  send(connection, { tag: "config", rules: RULES });

  return findings.during("placement", async () => {
    const expected = "for each of the 5 ships: orientation (byte), row (short), column (short)";
    const fleet = await connection.take(placementParser(RULES.ships.length), expected);
    const refusal = checkFleet(RULES, fleet);
    if (!refusal) return fleet;
    const isSwapped = [false, true].some(
      (flip) =>
        !checkFleet(
          RULES,
          fleet.map(({ row, col, vertical }) => ({ row: col, col: row, vertical: vertical !== flip })),
        ),
    );
    const evidence = await connection.against(
      `on ${RULES.rows} rows and ${RULES.cols} columns, ${refusal.message}`,
      expected,
      isSwapped ? SWAPPED : undefined,
    );
    send(connection, { tag: "bye" });
    throw new Breach(evidence);
  });
}

/** The checker moves first and never misses, so the match is 17 turns long whatever the client does. */
async function play(connection: Connection, findings: Findings<ClientCase>, fleet: Fleet): Promise<void> {
  const own = { fleet: spreadFleet(RULES, 1), board: makeBoard(RULES) };
  const theirs = { fleet, board: makeBoard(RULES) };

  send(connection, { tag: "ok" });
  const cells = cellsOfFleet(RULES, fleet);
  for (const [round, cell] of cells.entries()) {
    send(connection, { tag: "PlayerTurn", player: CHECKER });
    const early = await findings.during("move", () =>
      nextMove(connection, connection.deadline(round < 2 ? OUT_OF_TURN_MS : 0), false),
    );
    if (early) {
      findings.judge(
        "waits-for-turn",
        await connection.against(
          "it moved on the other player's turn",
          "nothing but chat",
          'the player byte of "PlayerTurn" is not looked at',
        ),
      );
    } else if (round > 0) findings.judge("waits-for-turn");
    send(connection, refereeMove(CHECKER, theirs, cell));
    if (theirs.board.hitsLeft === 0) return;

    const wanted = TRIALS[round];
    const name = wanted && findings.wants(wanted) ? wanted : "move";
    const text = name === "non-ascii" ? "café ✓ 🚢 \0" : "ahoy there";
    const chat: ServerMessage[] = name === "move" ? [] : [{ tag: "broadcast", from: "checker", text }];
    const turn = makeServerMessages([...(name === "split-writes" ? [] : chat), { tag: "PlayerTurn", player: CLIENT }]);
    if (name === "split-writes") await connection.trickle(parseServerMessage, turn);
    else connection.send(parseServerMessage, turn);
    const move = (await findings.during(name, () => nextMove(connection, connection.deadline(), true))) ?? cell;
    const bad = checkTarget(own.board, move);
    findings.judge(
      "fresh-cells",
      bad && {
        problem: `row ${move.row}, column ${move.col}: ${bad.message}`,
        cause: move.row >= RULES.rows && move.row < RULES.cols ? SWAPPED : undefined,
      },
    );
    send(connection, refereeMove(CLIENT, own, move));
  }
}

/** Chat is legal at any time, and is passed over. */
async function nextMove(connection: Connection, deadline: number, isDue: boolean): Promise<Cell | undefined> {
  let message: ClientMessage | undefined;
  do {
    message = await (isDue
      ? connection.take(parseClientMessage, MOVE, deadline)
      : connection.poll(parseClientMessage, MOVE, deadline));
    if (isDue && message?.tag === "message" && Date.now() > deadline)
      throw new Breach({ problem: "only chat came", expected: MOVE });
  } while (message?.tag === "message");
  return message && { row: message.row, col: message.col };
}
