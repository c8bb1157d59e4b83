// Whether a client marks its shot in the right cell of the board that it keeps.
import { findShot, splitMessage } from "@battleship/http/wire";
import { type ClientLesson, type ClientTrace, marksIn, TRACED_CELL } from "@battleship/programs";
import { isMarkedElsewhere, textOf } from "./grids.ts";

/** One board at two times, or after two different replies to the same shot. */
type Change = readonly [from: string, to: string];

/**
 * Returns a board on which the client marked some other cell and not that of its shot. Returns undefined if any of its
 * boards is marked correctly, or if it keeps no record in the form of a grid.
 */
export function wronglyMarkedBoard({ miss, hit }: ClientLesson["traces"]): string | undefined {
  // A client that sends other numbers than it was given fails the case `coordinates`, and may mark either cell here.
  const sent = findShot(splitMessage(hit.run.shot));
  const cells = [TRACED_CELL, ...(sent.ok ? [sent.value] : [])];
  const isWrong = ([from, to]: Change): boolean => cells.every((cell) => isMarkedElsewhere(from, to, [cell]));
  const faults = boardsOf(miss, hit)
    .filter((changes) => changes.some(([, to]) => marksIn(to)))
    .map((changes) => changes.find(isWrong)?.[1]);
  return faults.every(Boolean) ? faults[0] : undefined;
}

/** The changes to each board. Comparing the hit's board with the miss's also covers a file that the client creates. */
function boardsOf(miss: ClientTrace, hit: ClientTrace): Change[][] {
  if (hit.rewritten.length === 0) return [[[textOf(miss.page.join("\n")), textOf(hit.page.join("\n"))]]];
  return hit.rewritten.map(({ name, before, after }) => {
    const afterMiss = miss.rewritten.find((file) => file.name === name)?.after ?? before;
    return [
      [before, after],
      [before, afterMiss],
      [afterMiss, after],
    ];
  });
}
