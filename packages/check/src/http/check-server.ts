import { readOwnBoard } from "@battleship/boards/files";
import { CLASSIC, landShot, makeBoard } from "@battleship/core";
import { type PlainRequest, SHAPE_NAMES } from "@battleship/http/wire";
import { OWN_BOARD_FILE, quote } from "@battleship/programs";
import { Absent, type Evidence, Findings } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { Target } from "../target.ts";
import { HTTP_SERVER_CASES, type ServerCase, type ServerFindings } from "./server-cases.ts";
import { type Form, mirror, Shooter } from "./shooter.ts";

type Step = (shooter: Shooter, findings: ServerFindings) => Promise<void>;

const PROTOCOL_FORMS: readonly Form[] = ["both", "body", "query"];

/** In order. The last hit waits until the end, because a server may stop when its fleet is gone. */
const STEPS: readonly (readonly [ServerCase, Step])[] = [
  ["own-page", showOwnPage],
  ["opponent-page", (shooter, findings) => showPage(shooter, findings, "opponent").then(() => undefined)],
  ["repeat", repeat],
  ["off-board", fireOffBoard],
  ["query-form", (shooter, findings) => tryForm(shooter, findings, "query")],
  ["body-form", (shooter, findings) => tryForm(shooter, findings, "body")],
  ["malformed", fireMalformed],
  ["last-hit", finish],
];

export async function checkHttpServer(options: CheckOptions): Promise<ServerFindings> {
  if (!options.board) throw new Error("http-server needs --board FILE: the fleet that the server was started with");
  const own = readOwnBoard(options.board);
  if (!own.ok) throw new Error(own.message);
  if (own.value.board.shots.length > 0)
    throw new Error(`${options.board} has been played on; start the server with a fresh board`);

  const findings = new Findings(HTTP_SERVER_CASES, options.only);
  const target = new Target(options);
  const shooter = new Shooter(target, own.value.fleet, findings, options.timeoutMs);

  /** Runs a step again on a fresh copy if the step before had killed the server. Says whether to go on. */
  async function survive(name: ServerCase, step: () => Promise<void>): Promise<boolean> {
    const before = findings.current;
    for (let isRetry = false; ; isRetry = true) {
      const answered = shooter.requests;
      try {
        await step();
        findings.current = name;
        return true;
      } catch (error) {
        if (!(error instanceof Absent) || shooter.requests === 0) throw error;
        const culprit = shooter.requests > answered || isRetry ? name : (before ?? name);
        findings.judge(culprit, { problem: `the server stopped. ${target.lastWords}`.trim() });
        if (!target.canRestart) {
          findings.unfinished = `The server died on the case ${culprit}. With --run, the cases after it get a fresh copy.`;
          return false;
        }
        await target.restart();
        shooter.board = makeBoard(CLASSIC);
        if (culprit === name) return true;
      }
    }
  }

  try {
    await target.restart();
    if (!(await findForm(shooter, findings, target))) return findings;
    let isAlive = await survive("hit", () => playMainGame(shooter, findings));
    for (const [name, step] of STEPS) {
      if (isAlive && findings.wants(name)) isAlive = await survive(name, () => step(shooter, findings));
    }
    advise(shooter, findings, options);
  } finally {
    await target.stop();
  }
  return findings;
}

/** Fires a first miss in each form in turn, as the gateway does, until the server takes one. */
async function findForm(shooter: Shooter, findings: ServerFindings, target: Target): Promise<boolean> {
  const cell = shooter.water();
  let first: Evidence | undefined;
  findings.current = "request";
  for (const form of new Set([...PROTOCOL_FORMS, ...SHAPE_NAMES])) {
    const answer = await shooter.send(shooter.requestFor(cell, form), cell).catch(async (error) => {
      if (!(error instanceof Absent) || !first) throw error;
      await target.restart();
      return target.canRestart ? shooter.send(shooter.requestFor(cell, form), cell) : undefined;
    });
    if (!answer) {
      findings.unfinished = "The server died on the case request. With --run, other forms are tried on fresh copies.";
      break;
    }
    if (answer.status === 410)
      throw new Error(
        "the first shot got 410, so the board is not fresh. Start the server again with an unplayed one.",
      );
    if (answer.reply.kind === "result" || answer.status === 200) {
      shooter.form = form;
      findings.judge(
        "request",
        !PROTOCOL_FORMS.includes(form) &&
          first && { ...first, cause: `it takes the shape "${form}" and none of the protocol's` },
      );
      shooter.judge(answer, landShot(shooter.board, shooter.fleet, cell));
      return true;
    }
    first ??= answer.against("the shot was not taken, in the query or in the body", "200, with the body hit=0");
  }
  findings.judge("request", first);
  return false;
}

/** Finds out which way x runs, and then leaves the fleet one hit from the end. */
async function playMainGame(shooter: Shooter, findings: ServerFindings): Promise<void> {
  const telling = shooter.shipCellsLeft().find((cell) => !shooter.isShip(mirror(cell)));
  if (telling) {
    let answer = await shooter.send(shooter.requestFor(telling), telling);
    if (answer.reply.kind === "result" && answer.reply.outcome.result === "miss") {
      shooter.isXTheRow = true;
      landShot(shooter.board, shooter.fleet, mirror(telling));
      answer = await shooter.send(shooter.requestFor(telling), telling);
    }
    shooter.judge(answer, landShot(shooter.board, shooter.fleet, telling));
    if (!findings.hasFailed("hit"))
      findings.remarks.push(`The server reads x as the ${shooter.isXTheRow ? "row" : "column"}.`);
  }
  // Taking the cells in turn from all ships catches a server that counts hits for the fleet as a whole.
  const cells = shooter.shipCellsLeft();
  const interleaved = [...cells.filter((_, index) => index % 2), ...cells.filter((_, index) => index % 2 === 0)];
  for (const cell of interleaved.slice(0, -1)) await shooter.fire(cell);
  await shooter.fire(shooter.water());
}

async function showPage(
  shooter: Shooter,
  findings: ServerFindings,
  side: "own" | "opponent",
): Promise<string | undefined> {
  const { status, body, against } = await shooter.send({ line: `GET /${side}_board.html` });
  if (side === "own" && (status === 401 || status === 403)) {
    findings.note(
      "own-page",
      against("the fleet is not shown to this machine, so the page was not checked", "200 and a page"),
    );
    return undefined;
  }
  const isPage = status === 200 && body.trim() !== "";
  findings.judge(`${side}-page`, !isPage && against("no page came", "200 and a page"));
  return isPage ? body : undefined;
}

async function showOwnPage(shooter: Shooter, findings: ServerFindings): Promise<void> {
  const before = await showPage(shooter, findings, "own");
  if (before === undefined) return;
  await shooter.fire(shooter.water());
  // The protocol does not say how a page marks a shot, and some mark only hits.
  if (before === (await showPage(shooter, findings, "own")))
    findings.note("own-page", { problem: "the page is the same before and after a miss" });
}

async function expectStatus(
  shooter: Shooter,
  findings: ServerFindings,
  name: ServerCase,
  status: number,
  request: PlainRequest,
  cause: string,
): Promise<void> {
  const answer = await shooter.send(request);
  findings.judge(
    name,
    answer.status !== status && answer.against(`it got ${answer.status ?? "no status"}`, `${status}`, cause),
  );
}

async function repeat(shooter: Shooter, findings: ServerFindings): Promise<void> {
  if (shooter.board.shots.length === 0)
    for (const cell of [shooter.water(), ...shooter.shipCellsLeft().slice(0, 1)]) await shooter.fire(cell);
  for (const result of ["hit", "miss"]) {
    const earlier = shooter.board.shots.find((shot) => shot.result === result);
    if (earlier)
      await expectStatus(
        shooter,
        findings,
        "repeat",
        410,
        shooter.requestFor(earlier),
        `a ${result} is not remembered`,
      );
  }
}

async function fireOffBoard(shooter: Shooter, findings: ServerFindings): Promise<void> {
  // A server that wraps a negative index around must land on water, or the rest of the match would be spoilt.
  const wrapsToWater = [...Array(10).keys()].find((row) => !shooter.isShip({ row, col: 9 })) ?? 0;
  const cells = [
    { row: 0, col: 10 },
    { row: 10, col: 0 },
    { row: wrapsToWater, col: -1 },
  ];
  for (const cell of cells) {
    const cause =
      cell.col < 0
        ? "a negative index counts from the end in Python"
        : "only one digit is read, or 10 is taken for inside";
    await expectStatus(shooter, findings, "off-board", 404, shooter.requestFor(cell), cause);
  }
}

async function fireMalformed(shooter: Shooter, findings: ServerFindings): Promise<void> {
  const { line, body, type } = shooter.requestFor({ row: 77, col: 77 });
  const spoilers = [
    (text: string) => text.replace(/(?<=x\W+)77/, "five"),
    (text: string) => text.replace(/(&|, )?"?y\W+77"?/, ""),
  ];
  for (const spoil of spoilers) {
    const request = { line: spoil(line), body: body && spoil(body), type };
    await expectStatus(
      shooter,
      findings,
      "malformed",
      400,
      request,
      "the numbers are converted without catching the error",
    );
  }
}

async function tryForm(shooter: Shooter, findings: ServerFindings, form: "query" | "body"): Promise<void> {
  const cell = shooter.water();
  const { reply, against } = await shooter.send(shooter.requestFor(cell, form), cell);
  if (reply.kind === "result") landShot(shooter.board, shooter.fleet, cell);
  findings.judge(
    `${form}-form`,
    reply.kind !== "result" &&
      against(`a client that sends only the ${form} cannot play this server`, "200, with the body hit=0"),
  );
}

async function finish(shooter: Shooter): Promise<void> {
  for (const cell of shooter.shipCellsLeft()) await shooter.fire(cell);
}

/** The gateway needs only hits and misses that it can read. */
function advise({ form, isXTheRow }: Shooter, findings: ServerFindings, { address, board }: CheckOptions): void {
  const isWrong = findings.verdicts().some(({ status }) => status === "fail");
  if (!isWrong || findings.hasFailed("hit") || findings.hasFailed("miss") || form === "query") return;
  const flags = `--server ${address.port}${form === "both" ? "" : ` --fire ${form}`}${isXTheRow ? " --swap" : ""}`;
  findings.remarks.push(
    `It can play all the same, started on a fresh board: battleship join --board ${quote(board ?? OWN_BOARD_FILE)} ${flags}`,
  );
}
