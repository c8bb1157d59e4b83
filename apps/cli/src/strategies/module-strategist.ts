import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "@battleship/programs";
import { Refused } from "../exit.ts";
import { Conversation, describeSilence, type LineReader } from "./conversation.ts";
import { type ModuleQuestion, type ModuleReply, REPLY_MARK } from "./module-protocol.ts";
import {
  type Chooser,
  excerpt,
  type Hosting,
  openCellOf,
  plainRules,
  plainShot,
  type Strategist,
  StrategyFault,
} from "./strategist.ts";

/** The build writes this file to the same folder as the commands. */
const HOST = fileURLToPath(new URL("module-host.js", import.meta.url));

const readLine: LineReader<ModuleReply> = (line) => {
  const [printed = "", reply] = line.split(REPLY_MARK);
  if (reply === undefined) return { shown: `${line}\n` };
  return { answer: JSON.parse(reply), shown: printed && `${printed}\n` };
};

/** Runs a JavaScript module in a Node process of its own, which lasts from game to game unless it fails. */
export function moduleStrategist(path: string, { moveMs, startMs, output }: Hosting): Strategist {
  let running: Conversation<ModuleReply> | undefined;

  function stop(): void {
    running?.kill();
    running = undefined;
  }

  async function start(seed: number): Promise<Conversation<ModuleReply>> {
    stop();
    const command = [process.execPath, HOST, resolve(path), `${seed}`].map((word) => quote(word)).join(" ");
    const host = new Conversation(command, readLine, output);
    running = host;
    const heard = await host.hear(startMs + moveMs);
    const fault =
      typeof heard === "string"
        ? `cannot be loaded: it ${describeSilence(heard, host, startMs + moveMs)}`
        : heard.answer.fault;
    if (!fault) return host;
    host.kill();
    throw new Refused(`${path} ${fault}`);
  }

  async function newGame(seed: number): Promise<Chooser> {
    const host = running?.isReady ? running : await start(seed);
    let shotsTold: number | undefined;
    return async (board) => {
      try {
        const question: ModuleQuestion = {
          newGame: shotsTold === undefined ? { seed, rules: plainRules(board.rules) } : undefined,
          newShots: board.shots.slice(shotsTold).map(plainShot),
        };
        shotsTold = board.shots.length;
        host.tell(question);
        const heard = await host.hear(moveMs);
        if (typeof heard === "string") throw new StrategyFault(describeSilence(heard, host, moveMs));
        const { fault, cell, written = JSON.stringify(cell) } = heard.answer;
        if (fault) throw new StrategyFault(excerpt(fault));
        return openCellOf(board, cell, written);
      } catch (error) {
        // A later game may have replaced this process already.
        if (running === host) stop();
        throw error;
      }
    };
  }

  return { longestMs: moveMs, newGame, stop };
}
