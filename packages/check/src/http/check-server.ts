import { CLASSIC, landShot, makeBoard } from "@battleship/core";
import { readOwnBoard } from "@battleship/http/boards";
import { type PlainRequest, SHAPE_NAMES } from "@battleship/http/wire";
import { Absent, type Evidence, Findings } from "../findings.ts";
import type { CheckOptions } from "../options.ts";
import { Target } from "../target.ts";
import { type Form, Gunner, mirror } from "./gunner.ts";
import { HTTP_SERVER_CASES, type ServerCase, type ServerFindings } from "./server-cases.ts";

type Step = (gunner: Gunner, findings: ServerFindings) => Promise<void>;

const PROTOCOL_FORMS: readonly Form[] = ["both", "body", "query"];

/** In order. The last hit waits until the end, because a server may stop when its fleet is gone. */
const STEPS: readonly (readonly [ServerCase, Step])[] = [
  ["own-page", showOwnPage],
  ["opponent-page", (gunner, findings) => showPage(gunner, findings, "opponent").then(() => undefined)],
  ["repeat", repeat],
  ["off-board", fireOffBoard],
  ["query-form", (gunner, findings) => tryForm(gunner, findings, "query")],
  ["body-form", (gunner, findings) => tryForm(gunner, findings, "body")],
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
  const gunner = new Gunner(target, own.value.fleet, findings, options.timeoutMs);

  /** Runs a step again on a fresh copy if the step before had killed the server. Says whether to go on. */
  async function survive(name: ServerCase, step: () => Promise<void>): Promise<boolean> {
    const before = findings.current;
    for (let isRetry = false; ; isRetry = true) {
      const answered = gunner.requests;
      try {
        await step();
        findings.current = name;
        return true;
      } catch (error) {
        if (!(error instanceof Absent) || gunner.requests === 0) throw error;
        const culprit = gunner.requests > answered || isRetry ? name : (before ?? name);
        findings.judge(culprit, { problem: `the server stopped. ${target.lastWords}`.trim() });
        if (!target.canRestart) {
          findings.unfinished = `The server died on the case ${culprit}. With --run, the cases after it get a fresh copy.`;
          return false;
        }
        await target.restart();
        gunner.board = makeBoard(CLASSIC);
        if (culprit === name) return true;
      }
    }
  }

  try {
    await target.restart();
    if (!(await findForm(gunner, findings, target))) return findings;
    let isAlive = await survive("hit", () => playMainGame(gunner, findings));
    for (const [name, step] of STEPS) {
      if (isAlive && findings.wants(name)) isAlive = await survive(name, () => step(gunner, findings));
    }
    advise(gunner, findings, options.address.port);
  } finally {
    await target.stop();
  }
  return findings;
}

/** Fires a first miss in each form in turn, as the gateway does, until the server takes one. */
async function findForm(gunner: Gunner, findings: ServerFindings, target: Target): Promise<boolean> {
  const cell = gunner.water();
  let first: Evidence | undefined;
  findings.current = "request";
  for (const form of new Set([...PROTOCOL_FORMS, ...SHAPE_NAMES])) {
    const answer = await gunner.send(gunner.requestFor(cell, form)).catch(async (error) => {
      if (!(error instanceof Absent) || !first) throw error;
      await target.restart();
      return target.canRestart ? gunner.send(gunner.requestFor(cell, form)) : undefined;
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
      gunner.form = form;
      findings.judge(
        "request",
        !PROTOCOL_FORMS.includes(form) &&
          first && { ...first, cause: `it takes the shape "${form}" and none of the protocol's` },
      );
      gunner.judge(answer, landShot(gunner.board, gunner.fleet, cell));
      return true;
    }
    first ??= answer.against("the shot was not taken, in the query or in the body", "200, with the body hit=0");
  }
  findings.judge("request", first);
  return false;
}

/** Finds out which way x runs, and then leaves the fleet one hit from the end. */
async function playMainGame(gunner: Gunner, findings: ServerFindings): Promise<void> {
  const telling = gunner.shipCellsLeft().find((cell) => !gunner.isShip(mirror(cell)));
  if (telling) {
    let answer = await gunner.send(gunner.requestFor(telling));
    if (answer.reply.kind === "result" && answer.reply.outcome.result === "miss") {
      gunner.isXTheRow = true;
      landShot(gunner.board, gunner.fleet, mirror(telling));
      answer = await gunner.send(gunner.requestFor(telling));
    }
    gunner.judge(answer, landShot(gunner.board, gunner.fleet, telling));
    if (!findings.hasFailed("hit"))
      findings.remarks.push(`The server reads x as the ${gunner.isXTheRow ? "row" : "column"}.`);
  }
  // Taking the cells in turn from all ships catches a server that counts hits for the fleet as a whole.
  const cells = gunner.shipCellsLeft();
  const interleaved = [...cells.filter((_, index) => index % 2), ...cells.filter((_, index) => index % 2 === 0)];
  for (const cell of interleaved.slice(0, -1)) await gunner.fire(cell);
  await gunner.fire(gunner.water());
}

async function showPage(
  gunner: Gunner,
  findings: ServerFindings,
  side: "own" | "opponent",
): Promise<string | undefined> {
  const { status, body, against } = await gunner.send({ line: `GET /${side}_board.html` });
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

async function showOwnPage(gunner: Gunner, findings: ServerFindings): Promise<void> {
  const before = await showPage(gunner, findings, "own");
  if (before === undefined) return;
  await gunner.fire(gunner.water());
  // The protocol does not say how a page marks a shot, and some mark only hits.
  if (before === (await showPage(gunner, findings, "own")))
    findings.note("own-page", { problem: "the page is the same before and after a miss" });
}

async function expectStatus(
  gunner: Gunner,
  findings: ServerFindings,
  name: ServerCase,
  status: number,
  request: PlainRequest,
  cause: string,
): Promise<void> {
  const answer = await gunner.send(request);
  findings.judge(
    name,
    answer.status !== status && answer.against(`it got ${answer.status ?? "no status"}`, `${status}`, cause),
  );
}

async function repeat(gunner: Gunner, findings: ServerFindings): Promise<void> {
  if (gunner.board.shots.length === 0)
    for (const cell of [gunner.water(), ...gunner.shipCellsLeft().slice(0, 1)]) await gunner.fire(cell);
  for (const result of ["hit", "miss"]) {
    const earlier = gunner.board.shots.find((shot) => shot.result === result);
    if (earlier)
      await expectStatus(gunner, findings, "repeat", 410, gunner.requestFor(earlier), `a ${result} is not remembered`);
  }
}

async function fireOffBoard(gunner: Gunner, findings: ServerFindings): Promise<void> {
  // A server that wraps a negative index around must land on water, or the rest of the match would be spoilt.
  const wrapsToWater = [...Array(10).keys()].find((row) => !gunner.isShip({ row, col: 9 })) ?? 0;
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
    await expectStatus(gunner, findings, "off-board", 404, gunner.requestFor(cell), cause);
  }
}

async function fireMalformed(gunner: Gunner, findings: ServerFindings): Promise<void> {
  const { line, body, type } = gunner.requestFor({ row: 77, col: 77 });
  const spoilers = [
    (text: string) => text.replace(/(?<=x\W+)77/, "five"),
    (text: string) => text.replace(/(&|, )?"?y\W+77"?/, ""),
  ];
  for (const spoil of spoilers) {
    const request = { line: spoil(line), body: body && spoil(body), type };
    await expectStatus(
      gunner,
      findings,
      "malformed",
      400,
      request,
      "the numbers are converted without catching the error",
    );
  }
}

async function tryForm(gunner: Gunner, findings: ServerFindings, form: "query" | "body"): Promise<void> {
  const cell = gunner.water();
  const { reply, against } = await gunner.send(gunner.requestFor(cell, form));
  if (reply.kind === "result") landShot(gunner.board, gunner.fleet, cell);
  findings.judge(
    `${form}-form`,
    reply.kind !== "result" &&
      against(`a client that sends only the ${form} cannot play this server`, "200, with the body hit=0"),
  );
}

async function finish(gunner: Gunner): Promise<void> {
  for (const cell of gunner.shipCellsLeft()) await gunner.fire(cell);
}

/** The gateway needs only hits and misses that it can read. */
function advise({ form }: Gunner, findings: ServerFindings, port: number): void {
  const isWrong = findings.verdicts().some(({ status }) => status === "fail");
  if (!isWrong || findings.hasFailed("hit") || findings.hasFailed("miss") || form === "query") return;
  findings.remarks.push(
    `It can play all the same, started on a fresh board: battleship join --server ${port}${form === "both" ? "" : ` --fire ${form}`}`,
  );
}
