import { Absent, attempt } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import type { Inquiry } from "./game.ts";
import {
  type Arrive,
  mainGame,
  OBSERVER,
  OFF_BOARD,
  OVERLAP,
  PASSWORD,
  type Scenario,
  trialGame,
} from "./scenarios.ts";
import type { ServerFindings } from "./server-cases.ts";
import { Target } from "./target.ts";
import { REPEATED_MOVE, TRIALS } from "./trials.ts";
import { Visitor } from "./visitor.ts";

export async function checkTcpServer(findings: ServerFindings, options: CheckOptions): Promise<void> {
  const target = new Target(options);
  const inquiry: Inquiry = { findings, omissions: new Set() };
  // Without fresh copies the first match may be the only one, so it has to carry the trials.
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
        inquiry,
        previous !== undefined && !target.canRestart,
      );
      if (!isServing)
        throw new Absent("stopped", `The server stopped serving ${previous}. With --run, each case gets a fresh copy.`);
      if (scenario === main) blocker = stoppedOn;
      previous = scenario === main && !stoppedOn ? "after one match" : `on the case ${stoppedOn ?? findings.current}`;
    }
  } finally {
    await target.stop();
  }
}

/** A server that has served its one match may accept a connection and say nothing. */
async function play(
  scenario: Scenario,
  target: Target,
  options: CheckOptions,
  inquiry: Inquiry,
  mayBeGone: boolean,
): Promise<{ isServing: boolean; stoppedOn?: string | undefined }> {
  const { findings } = inquiry;
  const visitors: Visitor[] = [];
  const arrive: Arrive = async (name, hello) => {
    const visitor = await Visitor.arrive(target, options, { name, ...hello });
    visitors.push(visitor);
    return visitor;
  };
  const undo = findings.checkpoint();
  try {
    const stoppedOn = await attempt(() => scenario.run(arrive, inquiry));
    if (stoppedOn) findings.addOutput(stoppedOn, target.copy?.lastLines);
    if (!mayBeGone || visitors.some(({ line }) => line.hasHeardAnything)) return { isServing: true, stoppedOn };
  } catch (error) {
    if (!(error instanceof Absent) || (!mayBeGone && visitors.length === 0)) throw error;
    if (!mayBeGone) {
      const [stoppedOn = "handshake"] = scenario.cases;
      const problem = `it took no more connections after ${visitors.length}`;
      findings.judge(stoppedOn, { problem, output: target.copy?.lastLines || undefined });
      return { isServing: true, stoppedOn };
    }
  } finally {
    for (const { line } of visitors) line.close();
  }
  undo();
  return { isServing: false };
}
