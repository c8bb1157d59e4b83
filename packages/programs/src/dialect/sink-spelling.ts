import { CLASSIC_SHIPS } from "@battleship/core";

/**
 * The first of these replies to a sink, with `name` in place of its ship's letter. That letter may also be part of
 * another word, so it is replaced only where the second reply has its own ship's letter.
 */
export function spellSink(sinks: readonly (string | undefined)[], name: string): string | undefined {
  const [a, b] = CLASSIC_SHIPS.flatMap(({ letter }, ship) => (sinks[ship] ? [{ letter, text: sinks[ship] }] : []));
  return a?.text.replaceAll(a.letter, (own, at) => (!b || b.text[at] === b.letter ? name : own));
}
