import { useLayoutEffect } from "preact/hooks";

const SITE = "Battleship gateway";

/** Puts a text in the tab's title, which is all that someone on another tab can see. */
export function useTitle(text: string | undefined): void {
  useLayoutEffect(() => {
    if (!text) return undefined;
    document.title = `${text} · ${SITE}`;
    return () => {
      document.title = SITE;
    };
  }, [text]);
}
