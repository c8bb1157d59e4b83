// The cases about the two pages. The protocol leaves their looks open, so they are judged by how they change.
import type { Cell } from "@battleship/core";
import { makeRequest, PROTOCOL_WORDING } from "@battleship/http/wire";
import { type ClientTrace, drawLayout, generalize, repliesIn, traceClient, withRecord } from "@battleship/programs";
import type { Evidence } from "../findings.ts";
import { cellsOn, isMarkedElsewhere, textOf } from "./grids.ts";
import type { Opening } from "./opening.ts";
import type { ServerFindings } from "./server-cases.ts";
import { isTakenHit, type Shooter } from "./shooter.ts";
import { type Exchange, isDown, type TestedServer } from "./tested-server.ts";

/** A page that shows only nine rows still counts as showing a board. */
const LEAST_CELLS = 90;
/** A page with these elements may get its board only in a browser, which the checker cannot imitate. */
const LOADS_MORE = /<(script|iframe|frame|embed|object|canvas)\b|<img\b[^<>]*board/i;
const NEEDS_BROWSER = "a browser would load more of this page, and that was not checked";

function get(target: TestedServer, side: "own" | "opponent"): Promise<Exchange> {
  return target.send(makeRequest({ line: `GET /${side}_board.html` }, `localhost:${target.port}`));
}

function against(page: Exchange, problem: string): Evidence {
  return page.against(problem, "200, and a page with the board");
}

function faultOf({ status, body, silence }: Exchange): string | undefined {
  if (status !== 200) return silence ? "no page came" : `it got ${status ?? "no status"}`;
  return cellsOn(body) < LEAST_CELLS ? "the page shows no board" : undefined;
}

function needsBrowser({ status, body }: Exchange): boolean {
  return (status === 200 && LOADS_MORE.test(body)) || (status !== undefined && status >= 301 && status <= 308);
}

/** Fetches a page before and after a few shots. If no shot can be fired, `after` is the same as `before`. */
async function aroundShots(
  shooter: Shooter,
  side: "own" | "opponent",
  canFire: boolean,
): Promise<{ before: Exchange; after: Exchange; hits: Cell[] }> {
  const before = await get(shooter.target, side);
  if (!canFire || isDown(before)) return { before, after: before, hits: [] };
  const hits: Cell[] = [];
  for (const cell of [...shooter.spareHits(3), shooter.water()])
    if (!shooter.target.hasHung && isTakenHit(await shooter.fire(cell))) hits.push(cell);
  return { before, after: await get(shooter.target, side), hits };
}

export async function judgeOwnPage(shooter: Shooter, findings: ServerFindings, canFire: boolean): Promise<void> {
  const { before, after, hits } = await aroundShots(shooter, "own", canFire);
  const doubt = (problem: string): void => findings.note("own-page", { ...against(after, problem), unsure: true });
  const fail = (problem: string): void => findings.judge("own-page", against(after, problem));
  const fault = faultOf(after);
  const hasChanged = !fault && after.body !== before.body;
  if (after.status === 401 || after.status === 403)
    doubt("the fleet is not shown to this machine, so the page was not checked");
  else if (hasChanged && isMarkedElsewhere(textOf(before.body), textOf(after.body), hits))
    fail("the page has changed, but not at each cell that was hit");
  else if (hasChanged) findings.judge("own-page");
  else if (needsBrowser(after)) doubt(NEEDS_BROWSER);
  else if (fault) fail(fault);
  else if (!canFire || (hits.length === 0 && shooter.target.stage))
    findings.skip("own-page", "it shows a board, and needs hits to be taken");
  else if (hits.length === 0) doubt("the page is the same before and after a miss");
  else fail("the page is the same before and after hits and a miss");
}

export async function judgeOpponentPage(shooter: Shooter, findings: ServerFindings, opening: Opening): Promise<void> {
  const { target } = shooter;
  const { before, after } = await aroundShots(shooter, "opponent", opening.success !== "none");
  const note = (problem: string, unsure?: true): void =>
    findings.note("opponent-page", { ...against(after, problem), unsure });
  const fault = faultOf(after);
  // A page that changes with our shots shows the wrong board, unless it shows both boards or changes at every request.
  const isOwnBoard =
    !fault &&
    !faultOf(before) &&
    after.body !== before.body &&
    cellsOn(after.body) < 2 * LEAST_CELLS &&
    (await get(target, "opponent")).body === after.body;
  if (isOwnBoard) {
    const problem = "it changes with the shots at the server's own fleet, and should show those of its own client";
    if (target.stage) findings.judge("opponent-page", against(after, problem));
    else note(problem);
    return;
  }

  const trace = await letClientFire(target, opening);
  const later = trace ? await get(target, "opponent") : after;
  const isStale = !fault && trace !== undefined && trace.files.length > 0 && later.body === after.body;
  const timedOut = trace?.run.wasSlow || undefined;
  if (!fault && !isStale) findings.judge("opponent-page");
  else if (needsBrowser(after)) note(NEEDS_BROWSER, true);
  else if (!fault)
    findings.judge(
      "opponent-page",
      against(later, `the page is the same after its client marked a hit in ${trace?.files.join(" and ")}`),
    );
  else if (!faultOf(later) || (await showsEmptyRecord(target)))
    note("it shows no board until there is a record of the opponent's");
  else findings.judge("opponent-page", { ...against(after, fault), ...(timedOut && { timedOut }) });
}

/** Has the server's own client fire once beside it, and tells it of a hit in that server's words. */
async function letClientFire(
  { stage, port, hasHung }: TestedServer,
  { success, hit }: Opening,
): Promise<ClientTrace | undefined> {
  if (!stage?.project.client || stage.project.clientPort === port || hasHung) return undefined;
  const reply = success === "told" && hit ? generalize(hit.text, hit.cell) : repliesIn(PROTOCOL_WORDING).hit;
  return traceClient(stage, { isUnknown: true }, reply);
}

/** The page may need a file that only a client's first shot makes. */
async function showsEmptyRecord(target: TestedServer): Promise<boolean> {
  const { stage, hasHung } = target;
  const recording = stage && !hasHung && withRecord(stage.layout);
  if (!recording) return false;
  for (const [name, text] of drawLayout(recording, []).slice(stage.layout.files.length))
    stage.scratch.write(name, text);
  return !faultOf(await get(target, "opponent"));
}
