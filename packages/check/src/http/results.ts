// The cases about what a server answers to legal shots.
import { type Cell, CLASSIC_SHIPS, type Outcome } from "@battleship/core";
import { makeResult, readReply } from "@battleship/http/wire";
import { isAlike, isAnswer } from "@battleship/programs";
import { framingFault } from "./framing.ts";
import type { Opening } from "./opening.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import { type Fired, isTakenHit, type Shooter } from "./shooter.ts";

/**
 * Fires at every ship cell but the last, unless the server stops first, and returns the hits that it accepted. Each
 * ship is hit once before any sinks, which catches a server that counts hits for the fleet as a whole.
 */
export async function playGame(
  shooter: Shooter,
  findings: ServerFindings,
  judge: Judge,
  opening: Opening,
): Promise<{ hasLasted: boolean; taken: Cell[] }> {
  const ships = shooter.shipsLeft();
  const hits = [...ships.flatMap((cells) => cells.slice(-1)), ...ships.flatMap((cells) => cells.slice(0, -1))];
  const plan: (Cell | "water")[] = [...hits.slice(0, -1), "water"];
  const taken: Cell[] = [];
  let previous = opening.hit ?? opening.miss;
  for (const cell of plan) {
    const shot = await shooter.fire(cell === "water" ? shooter.water() : cell);
    if (shot.silence === "gone") {
      const evidence = previous.against("the server stopped after this shot", "that it goes on serving");
      findings.judge(caseOf(previous), { ...evidence, output: shot.output });
      return { hasLasted: false, taken };
    }
    judge(shot);
    if (shot.silence === "hung") return { hasLasted: false, taken };
    if (isTakenHit(shot)) taken.push(shot.truth);
    previous = shot;
  }
  return { hasLasted: true, taken };
}

function caseOf({ truth }: Fired): ServerCase {
  return truth.result === "miss" ? "miss" : truth.result === "sunk" ? "sink" : "hit";
}

export type Judge = (shot: Fired) => void;

/** Gives a judge for the shots of one game, in their order. */
export function judgeOf(findings: ServerFindings, opening: Opening): Judge {
  const sinkManners = new Set<string>();
  return (shot) => {
    const said = shot.said ?? inItsOwnWords(opening, shot);
    const manner = `${shot.status} ${said?.result}`;
    if (shot.before.hitsLeft > 1 && shot.truth.result === "sunk") sinkManners.add(manner);
    judgeShot(findings, shot, said, sinkManners.has(manner));
  };
}

function judgeShot(findings: ServerFindings, shot: Fired, said: Outcome | undefined, isLikeASink: boolean): void {
  const { truth, text, status } = shot;
  const isLast = shot.before.hitsLeft === 1 && truth.result !== "miss";
  const expected = `200, with the body ${makeResult(truth)}`;
  function judge(name: ServerCase, problem: string | false | undefined, cause?: string): void {
    const evidence = problem ? shot.against(problem, expected, cause) : false;
    // A fault that first shows on the last hit fails `last-hit`. One that showed earlier has already failed its own
    // case.
    if (!isLast || !findings.hasFailed(name)) findings.judge(isLast ? "last-hit" : name, evidence);
  }

  if (text !== "") judge("reply-http", framingFault(text, "reply"));
  if (!said) {
    const reply = readReply(text, { cell: shot.cell, hitsLeft: shot.before.hitsLeft });
    const problem =
      reply.kind === "unreadable"
        ? `the reply cannot be read: ${reply.cause}`
        : `a legal shot got ${status ?? "no reply"}`;
    findings.judge(isLast ? "last-hit" : caseOf(shot), shot.against(problem, expected));
    return;
  }
  const spelling = spellingOf(shot, said);
  judge("reply-format", spelling === "other" && "the result is not the body, spelled as the protocol has it");
  if (spelling === "near")
    findings.note(
      "reply-format",
      shot.against("the body is not quite the protocol's, which some clients cannot read", expected),
    );

  const isHitWrong = (said.result === "miss") !== (truth.result === "miss");
  const kind = truth.result === "miss" ? "miss" : "hit";
  const wrong =
    isHitWrong &&
    shot.against(`a ${kind} was told as the opposite`, expected, "the fleet is not the one in the board file");
  findings.judge(isLast ? "last-hit" : kind, wrong);
  const isSinkWrong = said.ship !== truth.ship || said.result !== truth.result;
  if (isHitWrong || (!isSinkWrong && truth.result !== "sunk")) return;
  const problem =
    truth.result === "sunk"
      ? "this shot sank a ship, and the reply does not name that ship"
      : "a sink was told while the ship is afloat";
  if (isLast && isSinkWrong && !isLikeASink) findings.judge("last-hit", shot.against(problem, expected));
  judge("sink", isSinkWrong && problem, "hits are not counted for each ship: C 5, B 4, R 3, S 3, D 2");
}

/** Reads a reply in the server's own words, by comparing it with its replies to the opening miss and hit. */
function inItsOwnWords({ success, miss, hit }: Opening, shot: Fired): Outcome | undefined {
  const { text, truth } = shot;
  if (success !== "told" || !hit || (miss.said && hit.said) || !isAnswer(text, truth)) return undefined;
  if (isAlike(shot, miss)) return { result: "miss" };
  if (isAlike(shot, hit) || truth.ship === undefined) return { result: "hit" };
  const { letter, name } = CLASSIC_SHIPS[truth.ship] ?? {};
  const isNamed = new RegExp(`\\b${letter}\\b`).test(text) || new RegExp(`${name}`, "i").test(text);
  return isNamed ? truth : { result: "sunk" };
}

/** `near` allows white space around the body, fields in another order, and the `\&` that the assignment prints. */
function spellingOf({ status, body }: Fired, said: Outcome): "exact" | "near" | "other" {
  const exact = makeResult({ row: 0, col: 0, ...said });
  if (status !== 200) return "other";
  if (body === exact) return "exact";
  return body.trim().split(/\\?&/).sort().join("&") === exact ? "near" : "other";
}
