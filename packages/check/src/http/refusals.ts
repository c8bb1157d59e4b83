// The cases about shots that a server must turn down, and about the two forms of a shot.
import { CLASSIC } from "@battleship/core";
import { isAlike } from "@battleship/programs";
import { type Form, spell } from "./forms.ts";
import type { Opening } from "./opening.ts";
import type { ServerCase, ServerFindings } from "./server-cases.ts";
import type { Shooter } from "./shooter.ts";
import type { Exchange } from "./tested-server.ts";

type Attempt = readonly [send: () => Promise<Exchange>, cause: string];

/** Stops at the first wrong answer, since the server may be in any state after it. */
async function expectStatus(
  findings: ServerFindings,
  name: ServerCase,
  status: number,
  attempts: readonly Attempt[],
): Promise<void> {
  for (const [send, cause] of attempts) {
    const answer = await send();
    const isWrong = answer.status !== status;
    findings.judge(
      name,
      isWrong &&
        answer.against(`it got ${answer.status ?? (answer.silence ? "no reply" : "no status")}`, `${status}`, cause),
    );
    if (isWrong) return;
  }
}

export async function judgeRepeat(shooter: Shooter, findings: ServerFindings): Promise<void> {
  for (const cell of shooter.spareHits(1)) await shooter.fire(cell);
  if ((await shooter.fire(shooter.water())).status === 410) {
    findings.skip("repeat", "a first shot at a cell gets 410 too");
    return;
  }
  const attempts = ["hit", "miss"].flatMap((result): Attempt[] => {
    const earlier = shooter.board.shots.findLast((shot) => shot.result === result);
    return earlier ? [[() => shooter.send(earlier), `a ${result} is not remembered`]] : [];
  });
  await expectStatus(findings, "repeat", 410, attempts);
}

/**
 * The valid number of a bad shot. A faulty server may land that shot, so it must not hit the cell kept for `last-hit`.
 */
function harmlessNumber(shooter: Shooter): string {
  const { row, col } = shooter.shipsLeft().flat().at(-1) ?? {};
  return `${[6, 5, 4].find((number) => number !== row && number !== col)}`;
}

export function judgeOffBoard(shooter: Shooter, findings: ServerFindings): Promise<void> {
  const inside = harmlessNumber(shooter);
  const bothWays = (outside: number, cause: string): Attempt[] => [
    [() => shooter.target.send(spell(shooter.form, `${outside}`, inside)), cause],
    [() => shooter.target.send(spell(shooter.form, inside, `${outside}`)), cause],
  ];
  return expectStatus(findings, "off-board", 404, [
    ...bothWays(CLASSIC.cols, "only one digit is read, or 10 is taken for inside"),
    ...bothWays(-1, "the minus sign is not read, or a negative index counts from the end"),
  ]);
}

export function judgeMalformed(shooter: Shooter, findings: ServerFindings): Promise<void> {
  const number = harmlessNumber(shooter);
  return expectStatus(findings, "malformed", 400, [
    [
      () => shooter.target.send(spell(shooter.form, "five", number)),
      "a number is converted without catching the error",
    ],
    [() => shooter.target.send(spell(shooter.form, number, undefined)), "y is taken to be there"],
  ]);
}

export async function judgeForm(
  shooter: Shooter,
  findings: ServerFindings,
  { miss }: Opening,
  part: "query" | "body",
  form: Form,
): Promise<void> {
  const shot = await shooter.fire(shooter.water(), form);
  const isTaken = shot.said !== undefined || isAlike(shot, miss);
  const problem = `a client that sends only the ${part} cannot play this server`;
  findings.judge(`${part}-form`, !isTaken && shot.against(problem, "200, with the body hit=0"));
}
