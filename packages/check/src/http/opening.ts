// The first shots, which find a board file and a form of request that the server works with, and which way x runs.
import { drawFleet } from "@battleship/boards";
import { CLASSIC, makeBoard } from "@battleship/core";
import {
  drawLayout,
  isAlike,
  isAnswer,
  type Layout,
  layoutsOf,
  learnHabits,
  type Project,
  Stage,
  transposed,
} from "@battleship/programs";
import { CannotCheck } from "../findings.ts";
import { DIALS_ELSEWHERE, PORT_TAKEN } from "../port-errors.ts";
import { type Form, OTHER_FORMS, PROTOCOL_FORMS } from "./forms.ts";
import type { Fired, Shooter } from "./shooter.ts";
import { isDown } from "./tested-server.ts";

export interface Opening {
  readonly form: Form;
  readonly layout: Layout | undefined;
  /** `told` means that a hit and a miss got different replies. `read` means only that some reply was a result. */
  readonly success: "told" | "read" | "none";
  readonly miss: Fired;
  readonly hit: Fired | undefined;
}

export interface Search {
  /** The most successful try. The running server has had these shots and no others. */
  readonly opening: Opening;
  /** The very first try, in the protocol's own form. */
  readonly first: Opening;
}

/** Tries each form of request with each layout of the board files, until the server tells a hit from a miss. */
export async function findOpening(shooter: Shooter): Promise<Search> {
  const { target } = shooter;
  const tries: Opening[] = [];
  const best = (): Opening | undefined => tries.find(({ success }) => success === "read");
  let clientForms: Form[] | undefined;
  let unstarted: CannotCheck | undefined;

  /** Like `tryLayout`, it returns whether the search is over. */
  async function tryForms(forms: readonly Form[]): Promise<boolean> {
    for (const form of forms) {
      const latest = tries.at(-1);
      const isSpoilt = latest && latest.layout === target.stage?.layout && !wasRefused(latest);
      if (isSpoilt) await shooter.restart();
      const opening = await fireOpening(shooter, form);
      tries.push(opening);
      // A server that was started by hand has only this one board.
      if (opening.success === "told" || (!target.stage && (best() || hasEnded(opening, "gone")))) return true;
      // The server is trying to reach another program. If it took some other form, that would be the form of that
      // program's messages, and not of a shot.
      if (DIALS_ELSEWHERE.test(opening.miss.output ?? "") && opening.miss.silence) return true;
      if (hasEnded(opening, "hung")) break;
    }
    return false;
  }

  async function tryLayout(layout: Layout | undefined): Promise<boolean> {
    await shooter.restart(layout);
    const known = best();
    if (await tryForms(known ? [known.form] : [...PROTOCOL_FORMS, ...OTHER_FORMS])) return true;
    if (!known && target.stage) clientForms ??= await formsOfClient(target.stage);
    return (!known && (await tryForms(clientForms ?? []))) || tries.some((opening) => hasEnded(opening, "hung"));
  }

  for (const layout of target.project ? layoutsToTry(target.project) : [undefined]) {
    try {
      if (await tryLayout(layout)) break;
    } catch (error) {
      if (!(error instanceof CannotCheck) || error.code !== "ended") throw error;
      // A port that is taken twice running is one that the server insists on, and no board file can help with that.
      if ([unstarted, error].every((failure) => PORT_TAKEN.test(failure?.message ?? ""))) break;
      unstarted ??= error;
    }
  }

  const [first, latest] = [tries[0], tries.at(-1)];
  if (!first || !latest) throw unstarted;
  if (latest.success === "told" || !target.stage) return { first, opening: latest };
  const { form, layout } = best() ?? first;
  await shooter.restart(layout);
  return { first, opening: best() ? await fireOpening(shooter, form) : first };
}

/** Whether the server turned every shot down, and is as it was before them. */
function wasRefused(opening: Opening): boolean {
  const isUnanswered = [opening.miss, opening.hit].every((shot) => !shot || !isAnswer(shot.text, shot.truth));
  return isUnanswered && !hasEnded(opening, "gone") && !hasEnded(opening, "hung");
}

function hasEnded({ miss, hit }: Opening, silence: "gone" | "hung"): boolean {
  return miss.silence === silence || hit?.silence === silence;
}

/** Fires at water, and then at a ship's cell that would be water with x and y swapped, which shows which way x runs. */
async function fireOpening(shooter: Shooter, form: Form): Promise<Opening> {
  const layout = shooter.target.stage?.layout;
  shooter.forget();
  shooter.form = form;
  shooter.isXTheRow = false;
  const miss = await shooter.fire(shooter.water());
  if (miss.status === 410 && !layout)
    throw new CannotCheck(
      "unready",
      "The first shot got 410, so the board is not fresh. Start the server with an unplayed one.",
    );
  const cells = shooter.shipsLeft().flat();
  const telling = cells.find((cell) => !shooter.isShip(transposed(cell))) ?? cells[0];
  if (!telling || isDown(miss)) return { form, layout, success: "none", miss, hit: undefined };

  const isLikeMiss = (shot: Fired): boolean => isAlike(shot, miss) || (!miss.said && shot.said?.result === "miss");
  let hit = await shooter.fire(telling);
  if (isLikeMiss(hit)) {
    shooter.board = makeBoard(CLASSIC, [miss.truth]);
    shooter.isXTheRow = true;
    hit = await shooter.fire(telling);
    shooter.isXTheRow = !isLikeMiss(hit);
  }
  const isUnlike = isAnswer(hit.text, hit.truth) && !isLikeMiss(hit);
  // A reply in the server's own words counts as a miss only if a second miss gets the same reply.
  const isSteady = async (): Promise<boolean> =>
    isAnswer(miss.text, miss.truth) && isAlike(await shooter.fire(shooter.water()), miss);
  const isTold = isUnlike && (hit.said !== undefined || (await isSteady()));
  return { form, layout, miss, hit, success: isTold ? "told" : miss.said || hit.said ? "read" : "none" };
}

/** The protocol's own board file comes first. */
function layoutsToTry({ folder, board }: Project): Layout[] {
  const layouts = layoutsOf(folder, board);
  const plain = layouts.find((layout) => drawLayout(layout, [])[0]?.[1] === drawFleet([]));
  return [...new Set([plain ?? layouts[0], ...layouts])];
}

/** A server may understand nothing but the request of its own client. */
async function formsOfClient({ project, layout, fleet }: Stage): Promise<Form[]> {
  if (!project.client || (project.clientPort && project.clientPort === project.serverPort)) return [];
  const habits = await new Stage(project, layout, fleet).use(learnHabits);
  return habits.ok && habits.value.form ? [{ bytes: habits.value.form }] : [];
}
