import type { Cell } from "@battleship/core";

export const TYPING_HELP = '"5 7" fires at x 5, y 7 · "say TEXT" chats · "quit" resigns';

export type Typed =
  | { readonly kind: "fire"; readonly cell: Cell }
  | { readonly kind: "say"; readonly text: string }
  | { readonly kind: "quit" | "other" };

/** What a player means by a line that they type during a match. */
export function parseTyped(line: string): Typed {
  const [, x, y] = /^\s*(?:x=)?(-?\d+)(?:[\s,]+|&y=)(-?\d+)\s*$/.exec(line) ?? [];
  if (x) return { kind: "fire", cell: { row: Number(y), col: Number(x) } };
  const [, text] = /^\s*\/?say\s(.*)/is.exec(line) ?? [];
  if (text) return { kind: "say", text };
  return { kind: /^\s*\/?(q|quit|resign)\s*$/i.test(line) ? "quit" : "other" };
}
