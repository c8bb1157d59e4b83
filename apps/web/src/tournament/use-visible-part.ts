import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The part of a scrolling frame that can be seen. All is in rem. */
export interface Window {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export function useWindow(): [RefObject<HTMLElement | null>, Window | undefined] {
  const frame = useRef<HTMLElement>(null);
  const [window, setWindow] = useState<Window>();
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return undefined;
    const measure = (): void => {
      const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
      const { scrollLeft, scrollTop, clientWidth, clientHeight } = element;
      setWindow({ left: scrollLeft / rem, top: scrollTop / rem, width: clientWidth / rem, height: clientHeight / rem });
    };
    const resizing = new ResizeObserver(measure);
    resizing.observe(element);
    element.addEventListener("scroll", measure);
    return () => resizing.disconnect();
  }, []);
  return [frame, window];
}
