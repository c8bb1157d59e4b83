import { attempt, CannotCheck } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import type { CheckState } from "./game.ts";
import {
  type Connect,
  mainGame,
  OBSERVER,
  OFF_BOARD,
  OVERLAP,
  PASSWORD,
  type Scenario,
  trialGame,
} from "./scenarios.ts";
import type { ServerFindings } from "./server-cases.ts";
import { TestClient } from "./test-client.ts";
import { TestedServer } from "./tested-server.ts";
import { REPEATED_MOVE, TRIALS } from "./trials.ts";

export async function checkTcpServer(findings: ServerFindings, options: CheckOptions): Promise<void> {
  const target = new TestedServer(options);
  const state: CheckState = { findings, omissions: new Set() };
  // A server that we cannot restart may serve only one match, so the trials take place inside that match.
  const main = mainGame(target.canRestart ? [] : TRIALS);
  const trials = target.canRestart ? TRIALS.map(trialGame) : [];
  const scenarios = [main, ...trials, OBSERVER, trialGame(REPEATED_MOVE), OVERLAP, OFF_BOARD, PASSWORD];
  let previous: string | undefined;
  let blocker: string | undefined;
  try {
    for (const scenario of scenarios.filter(({ cases }) => findings.wants(...cases))) {
      const need = scenario.needs.find((name) => name === blocker);
      if (need) {
        for (const name of scenario.cases) findings.skip(name, `it needs the case ${need} to pass`);
        continue;
      }
      await target.restart();
      const { isServing, stoppedOn } = await play(
        scenario,
        target,
        options,
        state,
        previous !== undefined && !target.canRestart,
      );
      if (!isServing)
        throw new CannotCheck(
          "stopped",
          `The server stopped serving ${previous}. With --run, each case gets a fresh copy.`,
        );
      if (scenario === main) blocker = stoppedOn;
      previous = scenario === main && !stoppedOn ? "after one match" : `on the case ${stoppedOn ?? findings.current}`;
    }
  } finally {
    await target.stop();
  }
}

/**
 * Runs one scenario. With `mayBeGone`, a server that accepts connections and says nothing is taken to have stopped
 * serving, and the scenario's verdicts are undone.
 */
async function play(
  scenario: Scenario,
  target: TestedServer,
  options: CheckOptions,
  state: CheckState,
  mayBeGone: boolean,
): Promise<{ isServing: boolean; stoppedOn?: string | undefined }> {
  const { findings } = state;
  const clients: TestClient[] = [];
  const connect: Connect = async (name, hello) => {
    const client = await TestClient.connect(target, options, { name, ...hello });
    clients.push(client);
    return client;
  };
  const undo = findings.checkpoint();
  try {
    const stoppedOn = await attempt(() => scenario.run(connect, state));
    if (stoppedOn) findings.addOutput(stoppedOn, target.copy?.lastLines);
    if (!mayBeGone || clients.some(({ connection }) => connection.hasHeardAnything))
      return { isServing: true, stoppedOn };
  } catch (error) {
    if (!(error instanceof CannotCheck) || (!mayBeGone && clients.length === 0)) throw error;
    if (!mayBeGone) {
      const [stoppedOn = "handshake"] = scenario.cases;
      const problem = `it took no more connections after ${clients.length}`;
      findings.judge(stoppedOn, { problem, output: target.copy?.lastLines || undefined });
      return { isServing: true, stoppedOn };
    }
  } finally {
    for (const { connection } of clients) connection.close();
  }
  undo();
  return { isServing: false };
}
