import { describeRequest, OWN_BOARD_FILE, quote } from "@battleship/programs";
import type { CheckOptions } from "../options.ts";
import { IN_BODY, IN_QUERY, PROTOCOL_FORMS } from "./forms.ts";
import { findOpening, type Opening, type Search } from "./opening.ts";
import { judgeOpponentPage, judgeOwnPage } from "./pages.ts";
import { judgeForm, judgeMalformed, judgeOffBoard, judgeRepeat } from "./refusals.ts";
import { judgeOf, playGame } from "./results.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import { boardTexts, judgeBoard, judgeListening, judgeOwnFile } from "./setup.ts";
import { Shooter } from "./shooter.ts";
import { isDown, TestedServer } from "./tested-server.ts";

const WITH_RUN = "With --run, the cases after it get a fresh copy.";

type Step = readonly [name: ServerCase, judge: () => Promise<void>];

export async function checkHttpServer(findings: ServerFindings, options: CheckOptions): Promise<void> {
  const target = new TestedServer(options);
  const shooter = new Shooter(target);
  try {
    const search = await findOpening(shooter);
    const { opening } = search;
    await judgeListening(findings, target, options);
    judgeBoard(findings, target, opening);
    judgeRequest(findings, search);
    if (opening.success === "none") await checkPagesAlone(shooter, findings, opening);
    else await checkPlayable(shooter, findings, opening);
    if (!options.withoutAdvice) advise(findings, shooter, options);
  } finally {
    await target.stop();
  }
}

function judgeRequest(findings: ServerFindings, { opening, first }: Search): void {
  if (opening.success !== "none" && PROTOCOL_FORMS.includes(opening.form)) {
    findings.judge("request");
    return;
  }
  const problem = first.miss.status === 200 ? "the reply holds no result" : "the shot was not taken";
  const evidence = first.miss.against(
    `${problem}, with x and y in the query or in the body`,
    "200, with the body hit=0",
  );
  const other = opening.success === "none" ? {} : { cause: `it wants ${describeRequest(opening.form.bytes)}` };
  findings.judge("request", { ...evidence, ...other });
}

async function checkPagesAlone(shooter: Shooter, findings: ServerFindings, opening: Opening): Promise<void> {
  const { miss } = opening;
  findings.obstacle = {
    code: "no-shot",
    message: "The server gave no result for a shot in any form, so most cases were not run.",
  };
  // A server that never answered a shot would not answer for its pages either, and one that is gone cannot.
  if (miss.silence === "hung" || (!shooter.target.stage && miss.silence === "gone")) return;
  if (findings.wants("own-page")) await judgeOwnPage(shooter, findings, false);
  await shooter.restart();
  if (findings.wants("opponent-page")) await judgeOpponentPage(shooter, findings, opening);
}

async function checkPlayable(shooter: Shooter, findings: ServerFindings, opening: Opening): Promise<void> {
  const { target } = shooter;
  const judge = judgeOf(findings, opening);
  for (const shot of [opening.miss, opening.hit]) if (shot) judge(shot);
  if (opening.success === "told")
    findings.remarks.push(`The server reads x as the ${shooter.isXTheRow ? "row" : "column"}.`);

  const texts = boardTexts(target);
  const { hasLasted, taken } = await playGame(shooter, findings, judge, opening);
  if (taken.length === 0) findings.skip("own-file", "it needs hits to be taken");
  else judgeOwnFile(findings, target, texts, taken);

  async function fireLastHit(): Promise<void> {
    for (const cell of shooter.shipsLeft().flat()) judge(await shooter.fire(cell));
  }
  const steps: Step[] = [
    ["own-page", () => judgeOwnPage(shooter, findings, true)],
    ["opponent-page", () => judgeOpponentPage(shooter, findings, opening)],
    ["repeat", () => judgeRepeat(shooter, findings)],
    ["query-form", () => judgeForm(shooter, findings, opening, "query", IN_QUERY)],
    ["body-form", () => judgeForm(shooter, findings, opening, "body", IN_BODY)],
    ["off-board", () => judgeOffBoard(shooter, findings)],
    ["malformed", () => judgeMalformed(shooter, findings)],
  ];
  if (target.stage) {
    if (hasLasted) await fireLastHit();
    await runSteps(shooter, findings, steps, false);
  } else if (!hasLasted)
    findings.obstacle = { code: "stopped", message: `The server stopped in the main game. ${WITH_RUN}` };
  // We cannot restart this server, and it may stop when its fleet is sunk, so the last hit comes after all other cases.
  else if (await runSteps(shooter, findings, steps, true)) await fireLastHit();
}

/** Runs each step, and then fires a miss to see whether the server survived it. Returns whether all could be run. */
async function runSteps(
  shooter: Shooter,
  findings: ServerFindings,
  steps: readonly Step[],
  isReady: boolean,
): Promise<boolean> {
  let isServing = isReady;
  for (const [name, judge] of steps.filter(([name]) => findings.wants(name))) {
    if (!isServing) await shooter.restart();
    await judge();
    // A fresh copy is quicker than waiting once more for one that has hung.
    const after = shooter.target.hasHung && shooter.target.stage ? undefined : await shooter.send(shooter.water());
    isServing = after !== undefined && !isDown(after);
    if (isServing || !after) continue;
    findings.judge(name, after.against("the server served no shot after this case", "200, with the body hit=0"));
    if (shooter.target.stage) continue;
    findings.obstacle = { code: "stopped", message: `The server died on the case ${name}. ${WITH_RUN}` };
    return false;
  }
  return true;
}

/** Says how a faulty server can still play. A match needs only its hits and misses to be readable. */
function advise(findings: ServerFindings, { form, isXTheRow, target }: Shooter, { board }: CheckOptions): void {
  const isWrong = findings.verdicts().some(({ status }) => status === "fail");
  if (!isWrong || !findings.hasPassed("hit") || !findings.hasPassed("miss")) return;
  if (target.stage || !form.shape) {
    findings.remarks.push("It can play all the same: see battleship run.");
    return;
  }
  const flags = `--server ${target.port}${form.shape === "both" ? "" : ` --fire ${form.shape}`}${isXTheRow ? " --swap" : ""}`;
  findings.remarks.push(
    `It can play all the same, started on a fresh board: battleship join --board ${quote(board ?? OWN_BOARD_FILE)} ${flags}`,
  );
}
