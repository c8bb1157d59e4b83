import { type Random, randomBelow } from "@battleship/core";

/** Crockford's base 32, which has no I, L, O or U. Twelve of these are 60 bits. */
const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH = 12;

export function makeCode(random: Random): string {
  const group = (): string => Array.from({ length: LENGTH / 3 }, () => DIGITS[randomBelow(random, 32)]).join("");
  return `entry-${group()}-${group()}-${group()}`;
}

/** Three groups of four, as in a code, among other text. */
const GROUPS = /(?:^|[^0-9a-z])([0-9a-z]{4}\p{Pd}[0-9a-z]{4}\p{Pd}[0-9a-z]{4})(?![0-9a-z])(?!\p{Pd}[0-9a-z])/iu;
/** `entry-` at the start of a text, or `entry` anywhere before something close to a code's groups. */
const PREFIX = /^[\s"']*entry\p{Pd}|\bentry[\s_:\p{Pd}]*[0-9a-z]{3,5}\p{Pd}[0-9a-z]{3,5}\p{Pd}/iu;

/**
 * Whether a name looks like an attempt at a code. It is then never used as a name, so a mistyped code is never shown.
 */
export function isMeantAsCode(text: string): boolean {
  return PREFIX.test(text);
}

/**
 * The twelve characters that identify a code, however it was typed: in either case, with O for 0, with its prefix
 * mistyped or left out, or with the rest of its line in the sheet of codes.
 */
export function digitsOfCode(text: string): string | undefined {
  const candidates = [text, GROUPS.exec(text)?.[1] ?? ""].map((part) => {
    const typed = part.toUpperCase().replaceAll(/[^0-9A-Z]/g, "");
    return typed.length > LENGTH ? typed.replace(/^ENTRY/, "") : typed;
  });
  const digits = candidates.find(({ length }) => length === LENGTH);
  return digits?.replaceAll("O", "0").replaceAll(/[IL]/g, "1");
}
