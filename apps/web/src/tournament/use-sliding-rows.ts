import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const SLIDE = { duration: 450, easing: "ease-in-out" };
/** When more rows than this move at once, the eye can follow none, and they would only hide each other. */
const MOST_SLIDING = 6;

/** Lets the rows of a table's body slide to their new places. `keys` names them, in their order. */
export function useSlidingRows(keys: readonly number[]): RefObject<HTMLTableSectionElement | null> {
  const body = useRef<HTMLTableSectionElement>(null);
  const before = useRef(keys);
  useLayoutEffect(() => {
    const moves = keys
      .map((key, to) => ({ from: before.current.indexOf(key), to }))
      .filter(({ from, to }) => from >= 0 && from !== to);
    before.current = keys;
    if (moves.length > MOST_SLIDING || matchMedia("(prefers-reduced-motion)").matches) return;
    for (const { from, to } of moves) {
      body.current?.rows[to]?.animate({ translate: [`0 ${(from - to) * 100}%`, "0 0"] }, SLIDE);
    }
  });
  return body;
}
