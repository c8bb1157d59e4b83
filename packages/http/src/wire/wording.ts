import { type Cell, CLASSIC_SHIPS, type Outcome } from "@battleship/core";

/** How results are put to one client. `{x}`, `{y}` and `{ship}` are filled in. */
export interface Wording {
  readonly miss: string;
  readonly hit: string;
  readonly sink: string;
  /** A header that carries the result too. */
  readonly header?: string | undefined;
}

export const PROTOCOL_WORDING: Wording = { miss: "hit=0", hit: "hit=1", sink: "hit=1&sink={ship}" };

/** The protocol cannot tell of a sink without naming the ship, so an unnamed one is a hit. */
export function makeResult({ row, col, result, ship }: Cell & Outcome, wording = PROTOCOL_WORDING): string {
  const letter = ship === undefined ? undefined : CLASSIC_SHIPS[ship]?.letter;
  const template = result === "miss" ? wording.miss : letter ? wording.sink : wording.hit;
  if (!template.includes("{")) return template;
  return template
    .replaceAll("{x}", `${col}`)
    .replaceAll("{y}", `${row}`)
    .replaceAll("{ship}", letter ?? "");
}

/** The inverse of `makeResult` in the protocol's own wording, to the letter. */
export function parseResult(text: string): Outcome | undefined {
  const sinks = CLASSIC_SHIPS.map((_, ship): Outcome => ({ result: "sunk", ship }));
  const outcomes: Outcome[] = [{ result: "miss" }, { result: "hit" }, ...sinks];
  return outcomes.find((outcome) => makeResult({ row: 0, col: 0, ...outcome }) === text);
}
