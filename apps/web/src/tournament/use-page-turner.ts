import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isNarrow } from "./narrow.ts";

const PAGE_MS = 6000;
/** The leaders stay up this many times as long as the others. */
const FIRST_PAGE_BEATS = 3;
/** After someone has used the page, it is left where they put it for this long. */
const HANDS_OFF_MS = 60_000;
const SIGNS_OF_USE = ["pointerdown", "wheel", "keydown"];

/** Nobody scrolls a projector, so a table that is too long for its frame scrolls by itself, a page at a time. */
export function usePageTurner(): RefObject<HTMLElement | null> {
  const frame = useRef<HTMLElement>(null);
  useEffect(() => {
    let usedAt = Number.NEGATIVE_INFINITY;
    const noteUse = (): void => {
      usedAt = performance.now();
    };
    let beatsOnFirstPage = 0;
    function turn(): void {
      if (!frame.current || isNarrow() || performance.now() - usedAt < HANDS_OFF_MS) return;
      const { scrollTop, scrollHeight, clientHeight } = frame.current;
      if (scrollTop === 0 && ++beatsOnFirstPage % FIRST_PAGE_BEATS !== 0) return;
      const [head = 0, row = 1] = ["thead", "tbody tr"].map(
        (part) => frame.current?.querySelector<HTMLElement>(part)?.offsetHeight,
      );
      const page = Math.floor((clientHeight - head) / row) * row;
      frame.current.scrollTo({ top: scrollTop + clientHeight >= scrollHeight - 1 ? 0 : scrollTop + page });
    }
    const listening = new AbortController();
    for (const sign of SIGNS_OF_USE) addEventListener(sign, noteUse, { signal: listening.signal, passive: true });
    const turning = setInterval(turn, PAGE_MS);
    return () => {
      listening.abort();
      clearInterval(turning);
    };
  }, []);
  return frame;
}
