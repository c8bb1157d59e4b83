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
import { describeReply, isAlike, isAnswer, type Sample } from "../dialect/replies.ts";
import { type RequestForm, transposed } from "../dialect/request-form.ts";
import type { Layout } from "../folder/board-files.ts";
import type { Project } from "../folder/project.ts";
import { Stage } from "./stage.ts";

/**
 * The fleets of the trial games. They share no cell with each other, and neither overlaps itself when x and y are
 * exchanged, so no reply can be right by luck.
 */
export const FIRST_FLEET: Fleet = [0, 1, 2, 3, 4].map((row) => ({ row, col: 4 + Math.ceil(row / 2), vertical: false }));
export const SECOND_FLEET: Fleet = [2, 0, 3, 1, 4].map((col, ship) => ({
  col,
  row: ship === 0 ? 4 : 5,
  vertical: true,
}));

/** A way to start and to call a server. */
export interface Approach {
  readonly layout: Layout;
  readonly form: RequestForm;
}

export interface TrialGame {
  readonly samples: readonly Sample[];
  readonly isSwapped: boolean;
  /** Why it stopped early. */
  readonly fault?: string | undefined;
  readonly didHang?: boolean;
}

/**
 * Sinks these ships on a fresh server, with a miss before each, and collects the replies. Without `knownSwap`, the
 * first shot at a ship shows whether the server reads x as the row: if it does, it answers as it did to the miss.
 */
export function playTrialGame(
  project: Project,
  { layout, form }: Approach,
  dealt: Fleet,
  ships: readonly number[],
  knownSwap?: boolean,
): Promise<TrialGame> {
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

export function describeSample({ cell, truth, text }: Sample): string {
  const shot = `the shot at ${cell.col} ${cell.row} (${describeOutcome(CLASSIC, truth)})`;
  return `In a trial game, your server answered ${describeReply(text)} to ${shot}.`;
}
