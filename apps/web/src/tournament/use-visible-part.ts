import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The part of a scrolling frame that can be seen, measured in rem. */
export interface VisiblePart {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export function useVisiblePart(): [RefObject<HTMLElement | null>, VisiblePart | undefined] {
  const frame = useRef<HTMLElement>(null);
  const [visible, setVisible] = useState<VisiblePart>();
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const measure = (): void => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = element;
      setVisible({
        left: scrollLeft / rem,
        top: scrollTop / rem,
        width: clientWidth / rem,
        height: clientHeight / rem,
      });
    };
    const resizing = new ResizeObserver(measure);
    resizing.observe(element);
    element.addEventListener("scroll", measure);
    return () => resizing.disconnect();
  }, []);
  return [frame, visible];
}
