import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "@battleship/programs";
import { Refused } from "../exit.ts";
import { Conversation, describeSilence, type LineReader } from "./conversation.ts";
import { cellIn, HEARTBEAT_MS, type ModuleQuestion, type ModuleReply, REPLY_MARK } from "./module-protocol.ts";
import {
  type ArenaGame,
  type ArenaResult,
  type Chooser,
  type Hosting,
  plainRules,
  plainShot,
  type Strategist,
  StrategyFault,
} from "./strategist.ts";

type Host = Conversation<ModuleReply>;

/** The build writes this file to the same folder as the commands. */
const HOST_SCRIPT = fileURLToPath(new URL("module-host.js", import.meta.url));

const readLine: LineReader<ModuleReply> = (line) => {
  const [printed = "", reply] = line.split(REPLY_MARK);
  if (reply === undefined) return { shown: `${line}\n` };
  return { answer: JSON.parse(reply), shown: printed && `${printed}\n` };
};

/** Runs a JavaScript module in a Node process of its own, which lasts from game to game unless it fails. */
export function moduleStrategist(path: string, { moveMs, startMs, output }: Hosting): Strategist {
  let running: Host | undefined;

  function stop(): void {
    running?.kill();
    running = undefined;
  }

  async function start(seed: number): Promise<Host> {
    stop();
    const command = [process.execPath, HOST_SCRIPT, resolve(path), `${seed}`].map((word) => quote(word)).join(" ");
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

  const readyHost = async (seed: number): Promise<Host> => (running?.isReady ? running : start(seed));

  /** After a fault the module may be in any state, so its process is ended. */
  async function stoppingOnFault<Value>(host: Host, work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      // A later game may have replaced this process already.
      if (running === host) stop();
      throw error;
    }
  }

  async function nextReply(host: Host, extraMs = 0): Promise<ModuleReply> {
    const heard = await host.hear(moveMs + extraMs);
    if (typeof heard === "string") throw new StrategyFault(describeSilence(heard, host, moveMs));
    return heard.answer;
  }

  async function newGame(seed: number): Promise<Chooser> {
    const host = await readyHost(seed);
    let shotsTold: number | undefined;
    return (board) => {
      host.tell({
        newGame: shotsTold === undefined ? { seed, rules: plainRules(board.rules) } : undefined,
        newShots: board.shots.slice(shotsTold).map(plainShot),
      } satisfies ModuleQuestion);
      shotsTold = board.shots.length;
      return stoppingOnFault(host, async () => cellIn(await nextReply(host), board));
    };
  }

  async function playArenaGame(seed: number, arenaGame: ArenaGame): Promise<ArenaResult> {
    const host = await readyHost(seed);
    host.tell({ arenaGame } satisfies ModuleQuestion);
    return stoppingOnFault(host, async () => {
      while (true) {
        const { fault, arenaResult } = await nextReply(host, HEARTBEAT_MS);
        if (fault) throw new StrategyFault(fault);
        if (arenaResult) return arenaResult;
      }
    });
  }

  return { longestMs: moveMs, newGame, playArenaGame, stop };
}
