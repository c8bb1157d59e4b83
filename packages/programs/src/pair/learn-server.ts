import { CLASSIC } from "@battleship/core";
import { isAnswer, type Replies, readUsually, type Sample } from "../dialect/replies.ts";
import { isSameSink, type ReplyReader, readerOf, readsRight, repliesAmong } from "../dialect/reply-table.ts";
import type { RequestForm } from "../dialect/request-form.ts";
import type { Layout } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import {
  type Approach,
  describeSample,
  FIRST_FLEET,
  playTrialGame,
  SECOND_FLEET,
  type TrialGame,
} from "./trial-game.ts";

const SHIPS = [...CLASSIC.ships.keys()];

/** What the trial games showed about a server. */
export interface ServerLesson extends Approach {
  /** Whether it takes the first number for the row. */
  readonly isSwapped: boolean;
  readonly read: ReplyReader;
  /** Missing if its replies do not tell a hit from a miss. */
  readonly replies?: Replies | undefined;
  /** What it got wrong in the trial games, if it got a hit or a miss wrong. */
  readonly fault?: string | undefined;
  readonly didHang?: boolean;
}

/** Tries each layout and form until the server gets two games right. Failing that, gives the try that got furthest. */
export async function learnServer(
  project: Project,
  layouts: readonly Layout[],
  forms: readonly RequestForm[],
): Promise<ServerLesson | undefined> {
  let best: { lesson: ServerLesson; progress: number } | undefined;
  let formsLeft = forms;
  for (const layout of layouts) {
    for (const form of formsLeft) {
      const first = await playTrialGame(project, { layout, form }, FIRST_FLEET, SHIPS);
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
async function lessonFrom(project: Project, approach: Approach, first: TrialGame): Promise<ServerLesson> {
  const { isSwapped, samples } = first;
  const read = readerOf(samples);
  const hasHit = samples.some((sample) => sample.truth.result !== "miss" && readsRight(read, sample));
  if (!hasHit || first.didHang) {
    const fault = first.fault ?? "In a trial game, your server gave hits and misses the same replies.";
    return { ...approach, fault, didHang: first.didHang, isSwapped: hasHit && isSwapped, read: readUsually };
  }

  const second = await playTrialGame(project, approach, SECOND_FLEET, SHIPS.toReversed(), isSwapped);
  const wrong = second.samples.find((sample) => !readsRight(read, sample));
  const fault = first.fault ?? (wrong ? describeSample(wrong) : second.fault);
  const lesson = { ...approach, isSwapped, fault, didHang: second.didHang };
  const proven = second.samples.slice(0, wrong && second.samples.indexOf(wrong));
  if (!proven.some(({ truth }) => truth.result !== "miss")) return { ...lesson, read: readUsually };

  const known = [...samples, ...proven];
  const isToldSink = (sample: Sample): boolean =>
    sample.truth.result === "sunk" && isSameSink(readUsually(sample) ?? { result: "hit" }, sample.truth);
  // Some servers lose count after their first sink. Starting one afresh for each ship still shows us every reply.
  const untold =
    known.some(isToldSink) && !fault
      ? SHIPS.filter((ship) => !known.some((one) => one.truth.ship === ship && isToldSink(one)))
      : [];
  for (const ship of untold) {
    const game = await playTrialGame(project, approach, FIRST_FLEET, [ship], isSwapped);
    if (game.didHang) break;
    known.push(...game.samples.filter(isToldSink));
  }
  return { ...lesson, read: readerOf(known), replies: repliesAmong(known) };
}
