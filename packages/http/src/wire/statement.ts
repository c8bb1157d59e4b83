import { CLASSIC_SHIPS } from "@battleship/core";

/** One thing that a reply says about a shot. A sink may leave the ship unnamed. */
export type Statement = { readonly isHit: boolean } | { readonly sunk: number | undefined };

const RESULT_WORDS = new Map<string, Statement>([
  ["hit", { isHit: true }],
  ["miss", { isHit: false }],
  ["missed", { isHit: false }],
  ["sink", { sunk: undefined }],
  ["sunk", { sunk: undefined }],
  ["sank", { sunk: undefined }],
]);

/** What a word such as "missed" says by itself: one statement, or none. */
export function statementsOfWord(word: string): Statement[] {
  const statement = RESULT_WORDS.get(word.toLowerCase());
  return statement ? [statement] : [];
}

/** The ship that a letter or a name stands for. */
export function shipNamed(word: string): number | undefined {
  const upper = word.toUpperCase();
  const ship = CLASSIC_SHIPS.findIndex(({ letter, name }) => upper === letter || upper === name.toUpperCase());
  return ship < 0 ? undefined : ship;
}
