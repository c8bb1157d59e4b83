import {
  accept,
  allCells,
  type Cell,
  CLASSIC,
  describeOutcome,
  earlierShot,
  type Fleet,
  landShot,
  makeBoard,
  type Result,
  refuse,
  shipAt,
  shipCells,
} from "@battleship/core";
import { describeReply, isAlike, isAnswer, type Replies, readUsually, type Sample } from "../dialect/replies.ts";
import { isSameSink, type ReplyReader, readerOf, readsRight, repliesAmong } from "../dialect/reply-table.ts";
import { type RequestForm, transposed } from "../dialect/request-form.ts";
import type { Layout } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import { Stage } from "./stage.ts";

/** Neither touches its own mirror image, and they share no cell, so that no reply is right by luck. */
export const FIRST_FLEET: Fleet = [0, 1, 2, 3, 4].map((row) => ({ row, col: 4 + Math.ceil(row / 2), vertical: false }));
const SECOND_FLEET: Fleet = [2, 0, 3, 1, 4].map((col, ship) => ({ col, row: ship === 0 ? 4 : 5, vertical: true }));
const SHIPS = [...CLASSIC.ships.keys()];

/** A way to start and to call a server. */
export interface Approach {
  readonly layout: Layout;
  readonly form: RequestForm;
}

export interface ServerLesson extends Approach {
  /** Whether it takes the first number for the row. */
  readonly isSwapped: boolean;
  readonly read: ReplyReader;
  /** Missing if its replies do not tell a hit from a miss. */
  readonly replies?: Replies | undefined;
  /** What it got wrong in the scratch games, if it got a hit or a miss wrong. */
  readonly fault?: string | undefined;
  readonly didHang?: boolean;
}

interface ScratchGame {
  readonly samples: readonly Sample[];
  readonly isSwapped: boolean;
  /** Why it stopped early. */
  readonly fault?: string | undefined;
  readonly didHang?: boolean;
}

/** Tries each approach until the server gets two games right, and otherwise gives the one that got the furthest. */
export async function learnServer(
  project: Project,
  layouts: readonly Layout[],
  forms: readonly RequestForm[],
): Promise<ServerLesson | undefined> {
  let best: { lesson: ServerLesson; progress: number } | undefined;
  let formsLeft = forms;
  for (const layout of layouts) {
    for (const form of formsLeft) {
      const first = await playScratchGame(project, { layout, form }, FIRST_FLEET, SHIPS);
      const lesson = await lessonFrom(project, { layout, form }, first);
      if (!lesson.fault || lesson.didHang) return lesson;
      const answers = first.samples.filter(({ text, truth }) => isAnswer(text, truth)).length;
      const progress = answers + (lesson.replies ? CLASSIC.rows * CLASSIC.cols : 0);
      if (!best || progress > best.progress) best = { lesson, progress };
      if (answers > 0) break;
    }
    formsLeft = best ? [best.lesson.form] : [];
  }
  return best?.lesson;
}

/** What the first game taught must predict a second one, on another fleet and with another ship sunk last. */
async function lessonFrom(project: Project, approach: Approach, first: ScratchGame): Promise<ServerLesson> {
  const { isSwapped, samples } = first;
  const read = readerOf(samples);
  const hasHit = samples.some((sample) => sample.truth.result !== "miss" && readsRight(read, sample));
  if (!hasHit || first.didHang) {
    const fault = first.fault ?? "In a trial game, your server gave hits and misses the same replies.";
    return { ...approach, fault, didHang: first.didHang, isSwapped: hasHit && isSwapped, read: readUsually };
  }

  const second = await playScratchGame(project, approach, SECOND_FLEET, SHIPS.toReversed(), isSwapped);
  const wrong = second.samples.find((sample) => !readsRight(read, sample));
  const fault = first.fault ?? (wrong ? describeSample(wrong) : second.fault);
  const lesson = { ...approach, isSwapped, fault, didHang: second.didHang };
  const proven = second.samples.slice(0, wrong && second.samples.indexOf(wrong));
  if (!proven.some(({ truth }) => truth.result !== "miss")) return { ...lesson, read: readUsually };

  const known = [...samples, ...proven];
  const isToldSink = (sample: Sample): boolean =>
    sample.truth.result === "sunk" && isSameSink(readUsually(sample) ?? { result: "hit" }, sample.truth);
  // Some servers lose count after their first sink, and a fresh one still shows how each is told.
  const untold =
    known.some(isToldSink) && !fault
      ? SHIPS.filter((ship) => !known.some((one) => one.truth.ship === ship && isToldSink(one)))
      : [];
  for (const ship of untold) {
    const game = await playScratchGame(project, approach, FIRST_FLEET, [ship], isSwapped);
    if (game.didHang) break;
    known.push(...game.samples.filter(isToldSink));
  }
  return { ...lesson, read: readerOf(known), replies: repliesAmong(known) };
}

/** Sinks these ships on a fresh server, with a miss before each. Without `knownSwap`, the first hit shows the axes. */
function playScratchGame(
  project: Project,
  { layout, form }: Approach,
  dealt: Fleet,
  ships: readonly number[],
  knownSwap?: boolean,
): Promise<ScratchGame> {
  return new Stage(project, layout, dealt).use(async (stage) => {
    const samples: Sample[] = [];
    let isSwapped = knownSwap;
    const unstarted = await stage.startServer();
    if (unstarted) return { samples, isSwapped: false, fault: unstarted.message, didHang: unstarted.code !== "ended" };
    const { fleet } = stage;
    const board = makeBoard(CLASSIC);
    const isWater = (cell: Cell): boolean => shipAt(CLASSIC, fleet, cell) === undefined;

    async function fire(cell: Cell): Promise<Result<Sample, "gone" | "hung" | "wrong">> {
      const sent = isSwapped ? transposed(cell) : cell;
      const reply = await stage.send(form, sent);
      if (!reply.ok) return refuse(reply.code, `Your server failed in a trial game: ${reply.message}.`);
      const heard = { cell: sent, before: { hitsLeft: board.hitsLeft }, text: reply.value };
      const isLikeMiss = samples[0] !== undefined && isAlike(heard, samples[0]);
      const showsSwap = isSwapped === undefined && !isWater(cell) && isLikeMiss;
      if (!isWater(cell)) isSwapped ??= showsSwap;
      const { result, ship } = landShot(board, fleet, showsSwap ? transposed(cell) : cell);
      const sample = { ...heard, truth: { result, ship } };
      samples.push(sample);
      const isWrong = !isAnswer(sample.text, sample.truth) || (result !== "miss" && isLikeMiss);
      if (isWrong) return refuse("wrong", describeSample(sample));
      return showsSwap ? fire(cell) : accept(sample);
    }

    // These are water whichever way the server reads them.
    const water = allCells(CLASSIC).filter((cell) => cell.row > cell.col && isWater(cell) && isWater(transposed(cell)));
    const parts = (ship: number): Cell[] => shipCells(CLASSIC, fleet, ship);
    const telling = ships
      .flatMap(parts)
      .filter((cell) => isWater(transposed(cell)))
      .slice(0, 1);
    const misses = ships[0] === 0 ? water : water.toReversed();
    const plan = ships.flatMap((ship, index) => [
      ...misses.slice(index, index + 1),
      ...(index === 0 ? telling : []),
      ...parts(ship),
    ]);
    for (const cell of plan) {
      const fired = earlierShot(board, cell) ? undefined : await fire(cell);
      if (!fired || fired.ok) continue;
      return {
        samples,
        isSwapped: isSwapped ?? false,
        fault: await stage.explain(fired.message),
        didHang: fired.code === "hung",
      };
    }
    return { samples, isSwapped: isSwapped ?? false };
  });
}

function describeSample({ cell, truth, text }: Sample): string {
  const shot = `the shot at ${cell.col} ${cell.row} (${describeOutcome(CLASSIC, truth)})`;
  return `In a trial game, your server answered ${describeReply(text)} to ${shot}.`;
}
