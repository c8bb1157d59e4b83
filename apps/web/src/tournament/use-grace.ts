import type { Standing } from "@battleship/client";
import { useRef } from "preact/hooks";

const GRACE_MS = 5000;

/** A program disconnects for a moment between two matches, so an entrant is shown as missing only after 5 s. */
export function useGrace(standings: readonly Standing[]): readonly Standing[] {
  const signs = useRef(new Map<number, { readonly played: number; readonly at: number }>()).current;
  const now = performance.now();
  return standings.map((standing) => {
    const { number, played, presence } = standing;
    const last = signs.get(number) ?? { played, at: Number.NEGATIVE_INFINITY };
    const at = presence !== "missing" || played > last.played ? now : last.at;
    signs.set(number, { played, at });
    return presence === "missing" && now - at < GRACE_MS ? { ...standing, presence: "present" } : standing;
  });
}
